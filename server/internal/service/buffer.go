package service

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"time"

	"ticklist/server/internal/companion"
	"ticklist/server/internal/store"
	"ticklist/server/internal/todo"
	"ticklist/server/internal/workspace"
)

// What a reply says when an editor holds unsaved changes to its list.
const (
	NoticeUnsaved  = "This is in an unsaved editor; the file changes when the user saves."
	NoticeBypassed = "The editor with unsaved changes to this list did not answer, so the file on disk was used."
)

// The values of a journal entry's Via.
const (
	viaBuffer = "buffer"
	viaBypass = "bypass"
)

// load reads a list afresh: an editor's unsaved buffer where there is one, and else the file.
func (s *Service) load(ctx context.Context, list workspace.List) (loaded, error) {
	buffer, err := companion.Find(ctx, list.Path)
	switch {
	case errors.Is(err, companion.ErrSilent):
		return s.bypass(ctx, list)
	case err != nil:
		return loaded{}, err
	case buffer == nil:
		return s.loadFile(list)
	}
	doc, err := s.parse(list, buffer.Data)
	view := View{List: list, Doc: doc, Exists: true, Modified: buffer.Modified, Notice: NoticeUnsaved}
	return loaded{View: view, buffer: buffer, via: viaBuffer}, err
}

// bypass reads the file in spite of an unsaved buffer. The companion brings what is written there into the buffer.
func (s *Service) bypass(_ context.Context, list workspace.List) (loaded, error) {
	current, err := s.loadFile(list)
	current.Notice, current.via = NoticeBypassed, viaBypass
	return current, err
}

// explain tells a caller whose task was not found that it may be in the text that could not be read.
func (l loaded) explain(err error) error {
	if refusal, ok := errors.AsType[*todo.Refusal](err); ok && l.via == viaBypass {
		refusal.Reason += " " + NoticeBypassed
	}
	return err
}

func commitToBuffer(ctx context.Context, current loaded, proposed proposal, entry store.Entry) error {
	edits := make([]companion.Edit, len(proposed.Edits))
	for i, edit := range proposed.Edits {
		edits[i] = companion.Edit(edit)
	}
	return current.buffer.Apply(ctx, edits, companion.Receipt{Summary: entry.Summary, Patch: entry.Patch})
}

// Reapply makes a change again that went with a discarded buffer.
func (s *Service) Reapply(ctx context.Context, req Request, receipt companion.Receipt) (Result, error) {
	var patch todo.Patch
	if err := json.Unmarshal(receipt.Patch, &patch); err != nil {
		return Result{}, err
	}
	return s.write(ctx, req, func(view View) (proposal, error) {
		change, err := view.Doc.Apply(patch)
		return proposal{Change: change, summary: receipt.Summary}, err
	})
}

// Saved gives the file itself, whatever an editor holds, and watches it from then on. It is for the companion.
func (s *Service) Saved(list workspace.List) (store.Snapshot, error) {
	s.cover(list)
	return s.readFile(list)
}

// Backdate sets the file's time, for a companion whose editor is about to save over changes that it has taken in.
func (s *Service) Backdate(list workspace.List, modified time.Time) error {
	return os.Chtimes(list.Path, time.Time{}, modified)
}
