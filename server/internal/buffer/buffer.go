// Package buffer keeps a list that is open in an editor in step with its file and with every other Ticklist process.
//
// While a list is unsaved or has the focus, its companion keeps a claim: a file, named after the list, in a folder that
// is private to the user and depends on no environment variable. The claim gives the address of a socket (a named pipe
// on Windows). With no editor about, looking for one is two failed opens.
//
// It must never know LSP, or write a list's content.
package buffer

import (
	"bytes"
	"context"
	"sync"
	"time"

	"ticklist/server/internal/throttle"
	"ticklist/server/internal/todo"
)

// Long enough for the events of one save or one revert to arrive together.
const settleDelay = 100 * time.Millisecond

// Editor is what a Buffer asks of the program that shows it.
type Editor interface {
	// Edit changes exactly one version of the text, or nothing.
	Edit(text []byte, version int, step Step) (applied bool, err error)
	// Save tries to write exactly one version to the file, with no formatter, or does nothing.
	Save(version int) (tried bool)
	// Select moves the cursor in one version, unless the person has moved since.
	Select(text []byte, version int, cursor Cursor)
	Warn(message string)
	Offer(Offer)
	// Changed must not wait.
	Changed()
}

// Config says which list a Buffer holds, and for whom.
type Config struct {
	// Path is the file after symlinks, Name what people call it, and Link and Key the editor's path and URI.
	Path, Name, Link, Key string
	// Storage is the folder for what a successor must know, if there is one.
	Storage string
	// Process is the editor's id.
	Process int
	// ReportsUnsaved promises SetUnsaved. Without it, a buffer is unsaved while it differs from what was loaded.
	ReportsUnsaved bool
	// Shared is false where the person wants no other process or program to reach the buffer.
	Shared bool
	Editor Editor
}

// A Buffer is a list that is open in the editor. Other processes read and edit it.
type Buffer struct {
	Config
	ctx context.Context
	// turn is held while an edit is on its way to the editor, so that one is settled before the next is computed.
	turn   chan struct{}
	settle *throttle.Throttle

	mu      sync.Mutex
	text    []byte
	version int
	edited  time.Time
	changed chan struct{} // closed and replaced with each version
	doc     *todo.Doc     // of this text or an earlier one
	// modified is the editor's word, if it gives one.
	modified bool
	closed   bool
	saving   saving
	saves    int // how many have succeeded
	owesSave bool
	// versions tell the editor's own saves, which must not be merged back, from other writes to the file.
	versions []version
	memory   memory
	claims   [len(Reasons)]func() // each releases one that is held
	warned   bool

	typist   typist
	expected *expected
	reload   *reload
	arrivals []arrival
	undone   []step // since the last look
}

// Open starts to follow a document, until ctx ends.
func Open(ctx context.Context, config Config, text []byte, version int) *Buffer {
	b := &Buffer{Config: config, ctx: ctx, turn: make(chan struct{}, 1), changed: make(chan struct{})}
	b.settle = &throttle.Throttle{Delay: settleDelay, Job: b.reconcile}
	b.update(func() {
		b.setText(text, version)
		b.recall()
	})
	return b
}

// SetUnsaved takes the editor's word on whether the text is modified.
func (b *Buffer) SetUnsaved(unsaved bool) {
	b.update(func() {
		if b.modified = unsaved; unsaved {
			b.reload = nil
		}
	})
}

// Unsaved reports whether this text, and not the file, is the list.
func (b *Buffer) Unsaved() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.unsaved()
}

// FileChanged has the buffer look at its file soon.
func (b *Buffer) FileChanged() { b.settle.Request() }

// Close is for a document that the editor has closed. Discard follows, unless it is opened again at once.
func (b *Buffer) Close() { b.update(func() { b.closed = true }) }

// Discard ends a closed buffer.
func (b *Buffer) Discard() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.offerDiscarded()
	b.forget()
}

// Leave lets go of the buffer as the companion ends. What it knows of an unsaved one is kept for the next.
func (b *Buffer) Leave() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if !b.unsaved() && !b.memory.Unsaved.open() {
		b.forget()
	}
	b.closed = true
	b.claim()
}

type version struct {
	number int
	sum    uint64
}

const versionsKept = 1000

// setText needs mu.
func (b *Buffer) setText(text []byte, number int) {
	b.text, b.version, b.edited = text, number, time.Now()
	b.versions = append(b.versions[max(0, len(b.versions)-versionsKept):], version{number, sumOf(text)})
	close(b.changed)
	b.changed = make(chan struct{})
}

// sum needs mu.
func (b *Buffer) sum() uint64 { return b.versions[len(b.versions)-1].sum }

// unsaved needs mu.
func (b *Buffer) unsaved() bool {
	if b.ReportsUnsaved {
		return b.modified && !b.closed
	}
	return string(plain(b.text)) != b.memory.Base && !b.closed
}

// update changes the buffer's state, and sees to all that follows from it.
func (b *Buffer) update(change func()) {
	b.mu.Lock()
	change()
	b.claim()
	b.mu.Unlock()
	b.settle.Request()
	b.Editor.Changed()
}

// claim holds the list for each reason that there is, and no longer. It needs mu.
func (b *Buffer) claim() {
	wanted := [...]bool{Unsaved: b.unsaved(), Focused: b.typist.focused && !b.closed}
	b.warned = b.warned && wanted[Unsaved]
	for _, reason := range Reasons {
		var err error
		switch release, want := b.claims[reason], wanted[reason] && b.Shared; {
		case want && release == nil:
			b.claims[reason], err = Hold(b.Path, reason, b.Process, b)
		case !want && release != nil:
			release()
			b.claims[reason] = nil
		}
		if err != nil && reason == Unsaved && !b.warned {
			b.warned = true
			go b.Editor.Warn("Agents cannot see your unsaved changes to " + b.Name + ": " + err.Error() + ".")
		}
	}
}

// Doc returns the buffer's tasks. Parsing waits until someone asks, so it never holds up a keystroke.
func (b *Buffer) Doc() (*todo.Doc, error) {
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
