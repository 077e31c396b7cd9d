package service

import (
	"encoding/json"
	"slices"
	"strings"

	"ticklist/server/internal/mdtext"
	"ticklist/server/internal/store"
	"ticklist/server/internal/todo"
	"ticklist/server/internal/workspace"
)

// Record is one journalled change.
type Record struct {
	store.Entry
	ID     string // what Undo takes: the start of the entry's
	Undone bool
}

// With this many digits, the thousand changes of a journal hold a clash once in two million journals.
const idDigits = 10

func shortID(entry store.Entry) string { return entry.ID[:min(len(entry.ID), idDigits)] }

// History gives the journalled changes to a list, oldest first.
func (s *Service) History(file string) ([]Record, error) {
	list, err := s.LastChanged(file)
	if err != nil {
		return nil, err
	}
	h, err := historyOf(list)
	return h.records, err
}

type history struct {
	list    string // its name
	records []Record
}

func historyOf(list workspace.List) (history, error) {
	entries, err := store.JournalFor(list.Path).Entries()
	records, undone := make([]Record, len(entries)), map[string]bool{}
	for i, entry := range slices.Backward(entries) {
		records[i] = Record{entry, shortID(entry), undone[entry.ID]}
		// An undo can be taken back too.
		if !records[i].Undone {
			undone[entry.Undoes] = true
		}
	}
	return history{list.Name, records}, err
}

// find gives the place of the change that an undo means.
func (h history) find(actor Actor, id string) (int, error) {
	if id = strings.ToLower(strings.TrimSpace(id)); id == "" {
		at, found := h.lastStanding(len(h.records), actor)
		if !found {
			return 0, todo.Refuse("There is nothing to undo: no change to %s is on record. Edits made by hand are not recorded.", h.list)
		}
		return at, nil
	}
	named := func(r Record) bool { return r.ID == id || r.Entry.ID == id }
	at := slices.IndexFunc(h.records, named)
	if at < 0 || slices.ContainsFunc(h.records[at+1:], named) {
		return 0, todo.Refuse("No change to %s has the id %q. Give the id of a change, as the history shows it, or none for your last.", h.list, mdtext.Excerpt(id))
	}
	return at, nil
}

// lastStanding picks among the changes before a place that are no undo and have not been undone: the actor's, for choice.
func (h history) lastStanding(before int, actor Actor) (newest int, found bool) {
	for at, record := range slices.Backward(h.records[:before]) {
		switch {
		case record.Undoes != "" || record.Undone:
		case record.Actor == actor.ID:
			return at, true
		case !found:
			newest, found = at, true
		}
	}
	return newest, found
}

// undoneOutOfTurn gives the patches that came before a change and were taken back after it, oldest first.
func (h history) undoneOutOfTurn(at int) (patches []todo.Patch) {
	since := map[string]bool{}
	for _, record := range h.records[at:] {
		since[record.Undoes] = true
	}
	for _, record := range h.records[:at] {
		var patch todo.Patch
		if record.Undone && since[record.Entry.ID] && json.Unmarshal(record.Patch, &patch) == nil {
			patches = append(patches, patch)
		}
	}
	return patches
}

// journalOf is the past of the list at a path.
type journalOf string

func (path journalOf) Patches() (patches []todo.Patch) {
	entries, _ := store.JournalFor(string(path)).Entries() // one that cannot be read has none
	for _, entry := range entries {
		var patch todo.Patch
		if json.Unmarshal(entry.Patch, &patch) == nil {
			patches = append(patches, patch)
		}
	}
	return patches
}
