package lsp

import (
	"context"
	"maps"
	"slices"
	"time"

	"ticklist/server/internal/buffer"
	"ticklist/server/internal/workspace"
	"ticklist/shared"
)

// A document closes and opens again, with its unsaved text, when its language is changed.
const reopenDelay = 500 * time.Millisecond

// An openList is a list's document. It is its buffer's way to the editor.
type openList struct {
	server *server
	uri    string
	list   workspace.List
	buffer *buffer.Buffer
}

// opened returns nil for a document that is not an open list.
func (s *server) opened(uri string) *openList {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.open[uri]
}

func (s *server) openLists() []*openList {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Collect(maps.Values(s.open))
}

func (s *server) didOpen(params documentParams) {
	opened := params.TextDocument
	path, ok := pathOf(opened.URI)
	if !ok || s.opened(opened.URI) != nil {
		return
	}
	list, err := s.service.Workspace().Resolve(path)
	if err != nil {
		return
	}
	s.service.Follow(list)
	o := &openList{server: s, uri: opened.URI, list: list}
	o.buffer = buffer.Open(s.ctx, buffer.Config{
		Path: list.Path, Name: list.Name, Key: o.uri, Storage: s.options.Storage, Process: s.editor,
		ReportsUnsaved: s.options.ReportsUnsaved, Shared: s.enabled(shareUnsaved), Editor: o,
	}, []byte(opened.Text), opened.Version)
	s.mu.Lock()
	s.open[o.uri] = o
	s.mu.Unlock()
	s.rediscover.Request()
}

func (s *server) didChange(params documentParams) {
	if o := s.opened(params.TextDocument.URI); o != nil {
		o.buffer.Change(params.TextDocument.Version, func(text []byte) []byte { return applyChanges(text, params.ContentChanges) })
	}
}

func (s *server) didChangeUnsaved(params shared.UnsavedParams) {
	if o := s.opened(params.URI); o != nil {
		o.buffer.SetUnsaved(params.Unsaved)
	}
}

// willSave returns no edits, as the buffer makes its own through the versioned path.
func (s *server) willSave(_ context.Context, params documentParams) ([]textEdit, error) {
	if o := s.opened(params.TextDocument.URI); o != nil && s.enabled(shareUnsaved) {
		o.buffer.WillSave()
	}
	return []textEdit{}, nil
}

func (s *server) didSave(params documentParams) {
	if o := s.opened(params.TextDocument.URI); o != nil {
		o.buffer.DidSave()
	}
}

func (s *server) didClose(params documentParams) {
	o := s.opened(params.TextDocument.URI)
	if o == nil {
		return
	}
	s.mu.Lock()
	delete(s.open, o.uri)
	s.mu.Unlock()
	o.buffer.Close()
	time.AfterFunc(reopenDelay, func() {
		// Otherwise the next buffer of this document recalls its changes.
		if s.ctx.Err() == nil && s.opened(o.uri) == nil {
			o.buffer.Discard()
		}
	})
}

func (s *server) fileChanged(list workspace.List) {
	for _, o := range s.openLists() {
		if o.list.Path == list.Path {
			o.buffer.FileChanged()
		}
	}
	s.redraw.Request()
}

func (o *openList) Edit(text []byte, version int, edits []buffer.Edit) (bool, error) {
	converted, valid := newMapper(text).textEdits(edits)
	if !valid {
		return false, nil
	}
	var params applyEditParams
	params.Edit.DocumentChanges = []documentEdit{{document{URI: o.uri, Version: version}, converted}}
	var result applyEditResult
	err := o.server.conn.Call(o.server.ctx, "workspace/applyEdit", params, &result)
	return result.Applied, err
}

func (o *openList) Warn(message string) { o.server.warn(message) }

func (o *openList) Changed() { o.server.redrawSoon.Request() }
