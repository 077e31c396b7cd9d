package service

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"ticklist/server/internal/match"
	"ticklist/server/internal/mdtext"
	"ticklist/server/internal/repo"
	"ticklist/server/internal/todo"
	"ticklist/server/internal/workspace"
)

// Answer adds a note to a task that is waiting, and opens it for its owner. It writes in the
// worktree that asked. Where none did it writes here, from where next takes the answer across.
func (s *Service) Answer(ctx context.Context, req Request, keyword, answer string) (Result, error) {
	if strings.TrimSpace(answer) == "" {
		return Result{}, todo.Refuse("The answer is empty.")
	}
	p, err := s.picture(ctx, req.File)
	if err != nil {
		return Result{}, err
	}
	asked, err := p.question(keyword)
	if err != nil {
		return Result{}, err
	}
	list, seen, index := p.List, p.Doc, asked.here
	revision := todo.Revision{Status: todo.Open.String(), Note: answer}
	switch {
	case asked.copy == nil:
	case asked.copy.Path != "":
		seen, index = asked.doc, asked.there
		if list, err = listOf(asked.copy); err != nil {
			return Result{}, err
		}
	case asked.here < 0:
		return Result{}, todo.Refuse("Only branch %.80q has %s. Check it out or merge it, and answer there.", asked.copy.Branch, quoted(asked.task))
	default:
		revision.Owner = &asked.owner
		revision.Note = strings.Join(append(unknownLines(asked.notes, asked.task.Notes()), answer), "\n")
	}
	return s.writeTo(ctx, list, req, func(snap Snapshot) (proposal, error) {
		was := seen.Task(index)
		task, kept := match.Follow(seen, snap.Doc).After(was)
		if !kept || !standingOf(task).same(standingOf(was)) || task.Notes() != was.Notes() {
			return proposal{}, todo.Refuse("%s has just changed in %s. Read its question again.", quoted(was), snap.List.Name)
		}
		return propose("Answered")(snap.Doc.ReviseAll([]todo.Task{task}, revision))
	})
}

// listOf is our list in another worktree. What a branch has made a link there could lead anywhere.
func listOf(other *repo.Copy) (workspace.List, error) {
	top, _ := filepath.EvalSymlinks(other.Worktree) // the file's own path then fails too
	path, err := filepath.EvalSymlinks(other.Path)
	if err == nil && path != filepath.Join(top, strings.TrimPrefix(other.Path, other.Worktree)) {
		err = todo.Refuse("%s lies behind a link. Answer in that worktree.", other.Path)
	}
	return workspace.List{Path: path, Link: other.Path, Name: other.Path, Root: other.Worktree}, err
}

// question finds the waiting task that a keyword names, in our list or else among those that only others have.
func (p picture) question(keyword string) (item, error) {
	waiting := slices.DeleteFunc(p.items(), func(it item) bool { return it.state != stateWaiting })
	ours, err := p.Doc.Find(keyword)
	named := slices.DeleteFunc(waiting, func(it item) bool {
		if it.here >= 0 {
			return err != nil || it.task != ours
		}
		task, missing := it.doc.Find(keyword)
		return missing != nil || task.Index() != it.there
	})
	switch {
	case len(named) == 1:
		return named[0], nil
	case len(named) > 1:
		return item{}, todo.Refuse("%q names %d questions, on several branches. Give an id, or more words.", mdtext.Excerpt(keyword), len(named))
	case err != nil:
		return item{}, err
	}
	return item{}, todo.Refuse("%s is not waiting, so it has no question to answer.", quoted(ours))
}
