package service

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"

	"ticklist/server/internal/buffer"
	"ticklist/server/internal/store"
	"ticklist/server/internal/todo"
	"ticklist/server/internal/workspace"
)

// What a reply says when an editor holds unsaved changes to its list.
const (
	NoticeUnsaved  = "This is in an unsaved editor; the file changes when the user saves."
	NoticeBypassed = "The editor with unsaved changes to this list did not answer, so the file on disk was used."
)

// EditorName is the name of the Actor who is the person at the editor.
const EditorName = "editor"

// The values of a journal entry's Via.
const (
	viaBuffer = "buffer"
	viaBypass = "bypass"
)

// load reads a list afresh: the buffer of an editor that holds it, and else the file.
func (s *Service) load(ctx context.Context, list workspace.List) (loaded, error) {
	remote, err := buffer.Find(ctx, list.Path)
	switch {
	case errors.Is(err, buffer.ErrSilent):
		return s.loadPast(list)
	case errors.Is(err, buffer.ErrBehind):
		current, err := s.loadPast(list)
		current.behind = true
		return current, err
	case err != nil:
		return loaded{}, err
	case remote == nil:
		return s.loadFile(list)
	}
	doc, err := s.parse(list, remote.Data)
	if remote.Saved {
		disk := store.Snapshot{Data: remote.Data, Exists: true, Modified: remote.Modified}
		return loaded{Snapshot: Snapshot{List: list, Doc: doc, Exists: true, Modified: remote.Modified}, disk: disk, buffer: remote}, err
	}
	snap := Snapshot{List: list, Doc: doc, Exists: true, Modified: remote.Modified, Notice: NoticeUnsaved}
	return loaded{Snapshot: snap, buffer: remote, via: viaBuffer}, err
}

// bypass is load for a change that an editor did not take in time.
func (s *Service) bypass(_ context.Context, list workspace.List) (loaded, error) {
	current, err := s.loadPast(list)
	current.unanswered = true
	return current, err
}

// loadPast reads the file in spite of an editor. The companion brings what is written there into the buffer.
func (s *Service) loadPast(list workspace.List) (loaded, error) {
	current, err := s.loadFile(list)
	if current.buffer = buffer.Unread(list.Path); current.buffer != nil {
		current.Notice, current.via = NoticeBypassed, viaBypass
	}
	return current, err
}

// explain tells a caller whose task was not found that it may be in the text that could not be read.
func (l loaded) explain(err error) error {
	if refusal, ok := errors.AsType[*todo.Refusal](err); ok && l.via == viaBypass {
		refusal.Reason += " " + NoticeBypassed
		if l.unanswered {
			refusal.Reason += " The editor may still make the change, so look before you try again."
		}
	}
	return err
}

// commitToBuffer makes a change in the editor, and on disk too if the list was saved. It returns the reply's notice.
func commitToBuffer(ctx context.Context, lock *store.Lock, current loaded, proposed proposal, by Actor, patch json.RawMessage) (string, error) {
	after := proposed.After.Source()
	writePast := func() error {
		err := lock.Replace(current.disk, after)
		if err == nil {
			current.buffer.WentPast(current.disk.Data, after)
		}
		return err
	}
	if current.via == viaBypass {
		return current.Notice, writePast()
	}
	change := buffer.Change{Edits: proposed.Edits, ByPerson: by.Name == EditorName, Receipt: buffer.Receipt{Summary: proposed.summary, Patch: patch}}
	earlier, _ := store.Read(current.List.Path, current.disk.Data) // A file that cannot be read is as good as empty.
	toSave, err := current.buffer.Apply(ctx, change)
	switch {
	case errors.Is(err, buffer.ErrTyping):
		return "", todo.Refuse("The user is typing in the text that this would take away, so nothing changed. Try again in a moment.")
	case errors.Is(err, buffer.ErrSilent):
		if current.buffer.Saved && writePast() == nil {
			return current.Notice, nil
		}
		// The editor may have saved the change, so it is not worked out a second time unless the file lacks it.
		file, unread := store.Read(current.List.Path, nil)
		if unread == nil && !bytes.Equal(file.Data, earlier.Data) && buffer.Holds(file.Data, current.Doc.Source(), after) {
			return "", nil
		}
	case toSave != nil && lock.Replace(current.disk, toSave) != nil:
		return NoticeUnsaved, nil
	}
	return current.Notice, err
}

// Reapply makes dropped changes again where the list lacks them, and sums up those that no longer fit.
func (s *Service) Reapply(ctx context.Context, req Request, offer buffer.Offer) (failed string, err error) {
	_, err = s.write(ctx, req, func(snap Snapshot) (proposal, error) {
		var redone buffer.Redone
		redone, failed = offer.Redo(snap.Doc.Source())
		after, err := snap.Doc.Update(redone.Text)
		change := todo.Change{Before: snap.Doc, After: after, Edits: redone.Edits}
		return proposal{Change: change, summary: "Applied dropped changes again"}, err
	})
	return failed, err
}

// Follow has Watch cover a list that is open in an editor.
func (s *Service) Follow(list workspace.List) { s.cover(list) }
