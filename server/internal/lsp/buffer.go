package lsp

import (
	"bytes"
	"context"
	"hash/maphash"
	"sync"
	"time"

	"ticklist/server/internal/companion"
	"ticklist/server/internal/todo"
	"ticklist/server/internal/workspace"
)

// A buffer is a list that is open in the editor. While it is unsaved, other processes read and edit it.
type buffer struct {
	server *server
	uri    string
	list   workspace.List
	// turn is held while an edit is on its way to the editor, so that one is settled before the next is computed.
	turn   chan struct{}
	settle *throttle

	mu      sync.Mutex
	text    []byte
	version int
	edited  time.Time
	changed chan struct{} // closed and replaced with each version
	doc     *todo.Doc     // of this text or an earlier one
	// modified is the editor's word, if it gives one.
	modified bool
	closed   bool
	// saveEnds is when to stop waiting for a save: LSP never says that one failed.
	saveEnds time.Time
	// versions tell the editor's own saves, which must not be merged back, from other writes to the file.
	versions []version
	memory   memory
	release  func() // not nil while the list is claimed
	warned   bool
}

type version struct {
	number int
	sum    uint64
}

const versionsKept = 1000

func (b *buffer) sum(plainText []byte) uint64 { return maphash.Bytes(b.server.seed, plainText) }

// setText needs mu.
func (b *buffer) setText(text []byte, number int) {
	b.text, b.version, b.edited = text, number, time.Now()
	b.versions = append(b.versions[max(0, len(b.versions)-versionsKept):], version{number, b.sum(plain(text))})
	close(b.changed)
	b.changed = make(chan struct{})
}

// unsaved needs mu.
func (b *buffer) unsaved() bool {
	if b.server.options.ReportsUnsaved {
		return b.modified && !b.closed
	}
	return string(plain(b.text)) != b.memory.Base && !b.closed
}

// update changes the buffer's state, and sees to all that follows from it.
func (b *buffer) update(change func()) {
	b.mu.Lock()
	change()
	b.claim()
	b.mu.Unlock()
	b.settle.request()
	b.server.redrawSoon.request()
}

// claim holds the list for exactly as long as it is unsaved. It needs mu.
func (b *buffer) claim() {
	if !b.unsaved() || !b.server.enabled(shareUnsaved) {
		if b.release != nil {
			b.release()
		}
		b.release, b.warned = nil, false
		return
	}
	if b.release != nil {
		return
	}
	var err error
	if b.release, err = companion.Hold(b.list.Path, b.server.editor, b); err != nil && !b.warned {
		b.warned = true
		go b.server.warn("Agents cannot see your unsaved changes to " + b.list.Name + ": " + err.Error() + ".")
	}
}

// parsed returns the buffer's tasks. Parsing waits until someone asks, so it never holds up a keystroke.
func (b *buffer) parsed() (*todo.Doc, error) {
	b.mu.Lock()
	text, doc := b.text, b.doc
	b.mu.Unlock()

	var err error
	switch {
	case doc == nil:
		doc, err = todo.Parse(text)
	case !bytes.Equal(doc.Source(), text):
		doc, err = doc.Update(text)
	}
	if err != nil {
		return nil, err
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.doc = doc
	return doc, nil
}

func (b *buffer) takeTurn(ctx context.Context) (done func(), err error) {
	select {
	case b.turn <- struct{}{}:
		if err := ctx.Err(); err != nil {
			<-b.turn
			return nil, err
		}
		return func() { <-b.turn }, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// Read serves another process.
func (b *buffer) Read(ctx context.Context) (*companion.Text, error) {
	done, err := b.takeTurn(ctx)
	if err != nil {
		return nil, err
	}
	defer done()
	if err := b.catchUp(ctx, false); err != nil {
		return nil, err
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if !b.unsaved() {
		return nil, nil
	}
	return &companion.Text{Data: b.text, Version: b.version, Modified: b.edited}, nil
}

// Apply serves another process.
func (b *buffer) Apply(ctx context.Context, change companion.Change) (bool, error) {
	done, err := b.takeTurn(ctx)
	if err != nil {
		return false, err
	}
	defer done()
	b.mu.Lock()
	text, current := b.text, b.unsaved() && b.version == change.Version
	b.mu.Unlock()
	if !current {
		return false, nil
	}
	applied, err := b.edit(text, change.Version, change.Edits)
	if applied {
		b.update(func() {
			b.memory.Changes = append(b.memory.Changes, change.Receipt)
			b.remember()
		})
	}
	return applied, err
}

// edit asks the editor to change one version of the text. It needs the turn, and waits for the answer however long
// that takes: an edit whose caller has given up can still land.
func (b *buffer) edit(text []byte, number int, edits []companion.Edit) (bool, error) {
	converted, valid := newMapper(text).textEdits(edits)
	if !valid {
		return false, nil
	}
	var params applyEditParams
	params.Edit.DocumentChanges = []documentEdit{{document{URI: b.uri, Version: number}, converted}}
	var result applyEditResult
	if err := b.server.conn.Call(b.server.ctx, "workspace/applyEdit", params, &result); err != nil {
		return false, err
	}

	// Either answer means that a newer version is on its way, which the next read should see.
	b.mu.Lock()
	arrived, changed := b.version != number, b.changed
	b.mu.Unlock()
	if !arrived {
		select {
		case <-changed:
		case <-time.After(250 * time.Millisecond):
		}
	}
	return result.Applied, nil
}
