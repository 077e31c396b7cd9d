package service

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"time"

	"ticklist/server/internal/mdtext"
	"ticklist/server/internal/store"
	"ticklist/server/internal/todo"
)

// History gives the journalled changes to a list, oldest first.
func (s *Service) History(file string) ([]store.Entry, error) {
	list, err := s.LastChanged(file)
	if err != nil {
		return nil, err
	}
	return store.JournalFor(list.Path).Entries()
}

// Undo takes back the actor's last change, or the file's newest where the actor has none left.
func (s *Service) Undo(ctx context.Context, req Request) (Result, error) {
	if req.File == "" {
		req.File = s.lastChangedBy(req.Actor)
	}
	list, err := s.LastChanged(req.File)
	if err != nil {
		return Result{}, err
	}
	return s.writeTo(ctx, list, req, func(snap Snapshot) (proposal, error) {
		entries, err := store.JournalFor(snap.List.Path).Entries()
		if err != nil {
			return proposal{}, err
		}
		entry, found := lastStanding(entries, req.Actor)
		if !found {
			return proposal{}, todo.Refuse("There is nothing to undo: no change to %s is on record. Edits made by hand are not recorded.", snap.List.Name)
		}
		var patch todo.Patch
		if err := json.Unmarshal(entry.Patch, &patch); err != nil {
			return proposal{}, todo.Refuse("The last change to %s (%s) was too large to record, so it cannot be undone. Restore it from version control.", snap.List.Name, entry.Summary)
		}
		change, err := snap.Doc.Apply(patch.Invert())
		if err != nil || len(change.Edits) == 0 {
			return proposal{}, cannotUndo(snap.List.Name, entry, patch)
		}
		summary := "Undid: " + entry.Summary
		if entry.Actor != req.Actor.ID && entry.ActorName != "" && entry.ActorName != req.Actor.Name {
			summary += " (by " + mdtext.Excerpt(entry.ActorName) + ")"
		}
		return proposal{change, summary, &entry}, nil
	})
}

// lastChangedBy names the list with the actor's newest standing change, among those that this process wrote, or none.
func (s *Service) lastChangedBy(actor Actor) (file string) {
	s.mu.Lock()
	written := slices.Collect(maps.Keys(s.written))
	s.mu.Unlock()
	var newest time.Time
	for _, list := range written {
		entries, _ := s.History(list) // one that cannot be read has nothing to undo
		if entry, _ := lastStanding(entries, actor); entry.Actor == actor.ID && entry.Time.After(newest) {
			file, newest = list, entry.Time
		}
	}
	return file
}

// lastStanding picks among the changes that are no undo and have not been undone.
func lastStanding(entries []store.Entry, actor Actor) (newest store.Entry, found bool) {
	undone := map[string]bool{}
	for _, entry := range slices.Backward(entries) {
		switch {
		case entry.Undoes != "":
			undone[entry.Undoes] = true
		case undone[entry.ID]:
		case entry.Actor == actor.ID:
			return entry, true
		case !found:
			newest, found = entry, true
		}
	}
	return newest, found
}

func cannotUndo(list string, entry store.Entry, patch todo.Patch) error {
	const shownBytes = 3000
	restored, taken := patch.Text()
	would, text := "restored", restored
	if restored == "" {
		would, text = "removed", taken
	}
	return todo.Refuse("The last change to %s (%s) cannot be undone cleanly, because its lines have been edited since. Make the change another way. Undo would have %s:\n    %s",
		list, entry.Summary, would, strings.ReplaceAll(mdtext.Shorten(text, shownBytes), "\n", "\n    "))
}
