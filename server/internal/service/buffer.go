package service

import (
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

// The values of a journal entry's Via.
const (
	viaBuffer = "buffer"
	viaBypass = "bypass"
)

// load reads a list afresh: an editor's unsaved buffer where there is one, and else the file.
func (s *Service) load(ctx context.Context, list workspace.List) (loaded, error) {
	remote, err := buffer.Find(ctx, list.Path)
	switch {
	case errors.Is(err, buffer.ErrSilent):
		return s.bypass(ctx, list)
	case err != nil:
		return loaded{}, err
	case remote == nil:
		return s.loadFile(list)
	}
	doc, err := s.parse(list, remote.Data)
	view := View{List: list, Doc: doc, Exists: true, Modified: remote.Modified, Notice: NoticeUnsaved}
	return loaded{View: view, buffer: remote, via: viaBuffer}, err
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
	edits := make([]buffer.Edit, len(proposed.Edits))
	for i, edit := range proposed.Edits {
		edits[i] = buffer.Edit(edit)
	}
	return current.buffer.Apply(ctx, edits, buffer.Receipt{Summary: entry.Summary, Patch: entry.Patch})
}

// Reapply makes a change again that went with a discarded buffer.
func (s *Service) Reapply(ctx context.Context, req Request, receipt buffer.Receipt) (Result, error) {
	var patch todo.Patch
	if err := json.Unmarshal(receipt.Patch, &patch); err != nil {
		return Result{}, err
	}
	return s.write(ctx, req, func(view View) (proposal, error) {
		change, err := view.Doc.Apply(patch)
		return proposal{Change: change, summary: receipt.Summary}, err
	})
}

// Follow has Watch cover a list that is open in an editor.
func (s *Service) Follow(list workspace.List) { s.cover(list) }
