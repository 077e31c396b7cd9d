package lsp

import (
	"context"
	"maps"
	"slices"
	"sync/atomic"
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
	// cursorLine counts from 1.
	cursorLine atomic.Int64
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
		Path: list.Path, Name: list.Name, Link: list.Link, Key: o.uri, Storage: s.options.Storage, Process: s.editor,
		ReportsUnsaved: s.options.ReportsUnsaved, Shared: s.enabled(shareUnsaved), Editor: o,
	}, []byte(opened.Text), opened.Version)
	s.mu.Lock()
	s.open[o.uri] = o
	s.mu.Unlock()
	s.rediscover.Request()
}

func (s *server) didChange(params documentParams) {
	if o := s.opened(params.TextDocument.URI); o != nil {
		edits := make([]func([]byte) buffer.Edit, len(params.ContentChanges))
		for i, change := range params.ContentChanges {
			edits[i] = change.locate
		}
		o.buffer.Change(params.TextDocument.Version, edits...)
	}
}

func (s *server) didMoveCursor(params shared.CursorParams) {
	if o := s.opened(params.URI); o != nil {
		o.followCursor(params.Selections)
		o.buffer.SetCursor(params.Version, params.Focused, func(text []byte) buffer.Cursor {
			m, cursor := newMapper(text), buffer.Cursor{Moves: params.Moves}
			for _, one := range params.Selections {
				cursor.Selections = append(cursor.Selections, buffer.Selection{Anchor: m.offset(position(one.Anchor)), Active: m.offset(position(one.Active))})
			}
			return cursor
		})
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

func (o *openList) Edit(text []byte, version int, step buffer.Step) (bool, error) {
	params := applyEditParams{EditExtras: shared.EditExtras{AfterCursor: step.AfterCursor}}
	params.Edit.DocumentChanges = []documentEdit{{document{URI: o.uri, Version: version}, newMapper(text).textEdits(step.Edits)}}
	var result applyEditResult
	err := o.server.conn.Call(o.server.ctx, "workspace/applyEdit", params, &result)
	return result.Applied, err
}

func (o *openList) Save(version int) (tried bool) {
	err := o.server.conn.Call(o.server.ctx, "ticklist/save", shared.DocumentVersion{URI: o.uri, Version: version}, &tried)
	return err == nil && tried
}

func (o *openList) Select(text []byte, version int, cursor buffer.Cursor) {
	m, params := newMapper(text), shared.Cursor{DocumentVersion: shared.DocumentVersion{URI: o.uri, Version: version}, Moves: cursor.Moves}
	for _, one := range cursor.Selections {
		params.Selections = append(params.Selections, shared.Selection{Anchor: shared.Position(m.position(one.Anchor)), Active: shared.Position(m.position(one.Active))})
	}
	o.server.notify("ticklist/select", params)
}

func (o *openList) Offer(offer buffer.Offer) { o.server.offer(offer) }

func (o *openList) Warn(message string) { o.server.warn(message) }

func (o *openList) Changed() { o.server.redrawSoon.Request() }
