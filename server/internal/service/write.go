package service

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"ticklist/server/internal/store"
	"ticklist/server/internal/todo"
	"ticklist/server/internal/workspace"
)

// loaded is a list with what a write needs to tell whether it has changed since.
type loaded struct {
	View
	disk store.Snapshot
}

// load reads a list afresh.
func (s *Service) load(_ context.Context, list workspace.List) (loaded, error) {
	var known []byte
	if last := s.lastSeen(list); last != nil {
		known = last.Source()
	}
	disk, err := store.Read(list.Path, known)
	if err != nil {
		return loaded{}, err
	}
	doc, err := s.parse(list, disk.Data)
	return loaded{View{List: list, Doc: doc, Exists: disk.Exists, Modified: disk.Modified}, disk}, err
}

// proposal is what an operation wants done to a list.
type proposal struct {
	todo.Change
	summary string
	undoes  *store.Entry
}

// An operation may run more than once, each time on the list as it then is.
type operation func(View) (proposal, error)

// An editor that saves as its user types can win the race for the file several times over.
const (
	raceTimeout = 3 * time.Second
	racePause   = 2 * time.Millisecond
)

// write is the one path of every change: lock, read afresh, compute, replace, journal.
func (s *Service) write(ctx context.Context, req Request, op operation) (Result, error) {
	list, err := s.resolve(req.File)
	if err != nil {
		return Result{}, err
	}
	lock, err := store.Acquire(ctx, list.Path)
	if err != nil {
		return Result{}, err
	}
	defer lock.Release()
	for deadline := time.Now().Add(raceTimeout); ; time.Sleep(racePause) {
		result, err := s.attempt(ctx, lock, list, req.Actor, op)
		if !errors.Is(err, store.ErrChanged) || time.Now().After(deadline) {
			return result, err
		}
	}
}

func (s *Service) attempt(ctx context.Context, lock *store.Lock, list workspace.List, actor Actor, op operation) (Result, error) {
	if err := ctx.Err(); err != nil {
		return Result{}, err
	}
	current, err := s.load(ctx, list)
	if err != nil {
		return Result{}, err
	}
	if line := current.Doc.Conflict(); line > 0 {
		return Result{}, todo.Refuse("%s has git conflict markers, from line %d on. Resolve the conflict first.", list.Name, line)
	}
	proposed, err := op(current.View)
	if err != nil {
		return Result{}, err
	}
	result := Result{View: current.View, Changed: len(proposed.Edits) > 0, Summary: proposed.summary, Tasks: proposed.Tasks, Warnings: proposed.Warnings()}
	if !result.Changed {
		return result, nil
	}
	entry := store.Entry{Actor: actor.ID, ActorName: actor.Name, Summary: proposed.summary, Created: !current.Exists}
	if proposed.undoes != nil {
		entry.Undoes = proposed.undoes.ID
	}
	if entry.Patch, err = json.Marshal(proposed.Patch()); err != nil {
		return Result{}, err
	}
	if result.View, err = s.commit(lock, current, proposed); err != nil {
		return Result{}, err
	}
	// The entry follows the write: one for a change that a crash prevented would block undo.
	if _, err := store.JournalFor(list.Path).Append(entry); err != nil {
		result.Warnings = append(result.Warnings, "This change cannot be undone: the journal could not be written.")
	}
	return result, nil
}

// commit makes a proposal the list's content, or fails with store.ErrChanged if current is out of date.
func (s *Service) commit(lock *store.Lock, current loaded, proposed proposal) (View, error) {
	view, text := current.View, proposed.After.Source()
	view.Doc, view.Modified = proposed.After, time.Now()
	view.Exists = len(text) > 0 || proposed.undoes == nil || !proposed.undoes.Created
	var err error
	if !current.Exists {
		err = s.workspace.MayCreate(view.List)
	}
	switch {
	case err != nil:
	case view.Exists:
		err = lock.Replace(current.disk, text)
	default:
		err = lock.Delete(current.disk)
	}
	if err != nil {
		return View{}, err
	}
	s.remember(view.List, view.Doc)
	return view, nil
}
