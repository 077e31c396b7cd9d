package lsp

import (
	"context"
	"maps"
	"slices"
	"time"

	"ticklist/server/internal/workspace"
	"ticklist/shared"
)

const (
	// Long enough for the events of one save or one revert to arrive together.
	settleDelay = 100 * time.Millisecond
	// A document closes and opens again, with its unsaved text, when its language is changed.
	reopenDelay = 500 * time.Millisecond
)

// buffer returns nil for a document that is not an open list.
func (s *server) buffer(uri string) *buffer {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.buffers[uri]
}

func (s *server) openBuffers() []*buffer {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Collect(maps.Values(s.buffers))
}

func (s *server) didOpen(params documentParams) {
	opened := params.TextDocument
	path, ok := pathOf(opened.URI)
	if !ok || s.buffer(opened.URI) != nil {
		return
	}
	list, err := s.service.Workspace().Resolve(path)
	if err != nil {
		return
	}
	b := &buffer{server: s, uri: opened.URI, list: list, turn: make(chan struct{}, 1), changed: make(chan struct{})}
	b.settle = &throttle{delay: settleDelay, job: b.reconcile}
	b.update(func() {
		b.setText([]byte(opened.Text), opened.Version)
		b.recall()
	})
	s.mu.Lock()
	s.buffers[b.uri] = b
	s.mu.Unlock()
	s.rediscover.request()
}

func (s *server) didChange(params documentParams) {
	if b := s.buffer(params.TextDocument.URI); b != nil {
		b.update(func() { b.setText(applyChanges(b.text, params.ContentChanges), params.TextDocument.Version) })
	}
}

func (s *server) didChangeUnsaved(params shared.UnsavedParams) {
	if b := s.buffer(params.URI); b != nil {
		b.update(func() { b.modified = params.Unsaved })
	}
}

// willSave returns no edits, as it makes its own through the versioned path.
func (s *server) willSave(_ context.Context, params documentParams) ([]textEdit, error) {
	if b := s.buffer(params.TextDocument.URI); b != nil && s.enabled(shareUnsaved) {
		b.willSave()
	}
	return []textEdit{}, nil
}

func (s *server) didSave(params documentParams) {
	if b := s.buffer(params.TextDocument.URI); b != nil {
		b.didSave()
	}
}

func (s *server) didClose(params documentParams) {
	b := s.buffer(params.TextDocument.URI)
	if b == nil {
		return
	}
	s.mu.Lock()
	delete(s.buffers, b.uri)
	s.mu.Unlock()
	b.update(func() { b.closed = true })
	time.AfterFunc(reopenDelay, func() {
		if s.ctx.Err() != nil || s.buffer(b.uri) != nil {
			return // The next buffer of this document recalls its changes.
		}
		b.mu.Lock()
		defer b.mu.Unlock()
		b.offerDiscarded()
		b.forget()
	})
}

func (s *server) fileChanged(list workspace.List) {
	for _, b := range s.openBuffers() {
		if b.list.Path == list.Path {
			b.settle.request()
		}
	}
	s.redraw.request()
}

// leave lets go of the buffer as the companion ends. What it knows of an unsaved one is kept for the next.
func (b *buffer) leave() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if !b.unsaved() && len(b.memory.Changes) == 0 {
		b.forget()
	}
	b.closed = true
	b.claim()
}
