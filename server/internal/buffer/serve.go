package buffer

import (
	"bytes"
	"context"
	"os"
	"time"

	"ticklist/server/internal/mdtext"
	"ticklist/server/internal/store"
)

func (b *Buffer) takeTurn(ctx context.Context) (done func(), err error) {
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

// patience is how much of a caller's time may go in waiting for an editor that someone types in. Silence would send
// the caller to the file, whose tasks they may have reworded past recognition.
func patience(ctx context.Context) time.Duration {
	if deadline, ok := ctx.Deadline(); ok {
		return time.Until(deadline) * 3 / 4
	}
	return Timeout
}

// Read serves another process.
func (b *Buffer) Read(ctx context.Context) (*Text, error) {
	var text *Text
	ended := make(chan error, 1)
	go func() {
		var err error
		text, err = b.read(ctx)
		ended <- err
	}()
	for late := time.After(patience(ctx)); ; {
		select {
		case err := <-ended:
			return text, err
		case <-late:
			if b.isTyping() {
				return nil, ErrBehind
			}
		}
	}
}

func (b *Buffer) read(ctx context.Context) (*Text, error) {
	done, err := b.takeTurn(ctx)
	if err != nil {
		return nil, err
	}
	defer done()
	// What went past the editor is brought in after a save, and no later change may overtake it.
	if len(bypassOf(b.Path, b.Process).recent()) > 0 && !b.await(ctx, func() bool { return !b.isSaving() }) {
		return nil, ctx.Err()
	}
	if err := b.catchUp(ctx, false); err != nil {
		return nil, err
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.current(), nil
}

// current is the list as other processes get it, or nil where they are to use the file. It needs mu.
func (b *Buffer) current() *Text {
	text := &Text{Data: b.text, Version: b.version, Modified: b.edited, Focused: b.typist.focused}
	if b.unsaved() {
		return text
	}
	file, err := b.file()
	switch {
	case err != nil || !b.typist.focused || b.closed || !writable(b.Path):
		return nil
	case bytes.Equal(bytes.TrimPrefix(file.Data, []byte(mdtext.BOM)), b.text):
		// Only then would the editor save the very bytes that an operation asks for.
		return &Text{Data: file.Data, Version: b.version, Modified: file.Modified, Saved: true, Focused: true}
	case string(plain(file.Data)) == b.memory.Base && string(plain(b.text)) != b.memory.Base:
		return text // The first keystroke comes a moment before the editor's word on it.
	}
	return nil
}

// writable leaves a missing or read-only file to the writer, who has the words for it.
func writable(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().Perm()&0o200 != 0
}

// Apply serves another process.
func (b *Buffer) Apply(ctx context.Context, change Change) (Outcome, error) {
	// An edit that is begun late would go unanswered.
	early, cancel := context.WithTimeout(ctx, Timeout/2)
	defer cancel()
	done, err := b.takeTurn(early)
	if err != nil {
		return Outcome{}, ctx.Err() // The caller reads again.
	}
	outcome, err := b.apply(ctx, change)
	if outcome.ToSave == nil {
		done()
		return outcome, err
	}
	// The caller writes the file now. A save that began meanwhile would find it newer, so that waits for the turn.
	before, _ := store.Read(b.Path, nil)
	go func() {
		defer done()
		ctx, cancel := context.WithTimeout(b.ctx, beforeSave)
		defer cancel()
		b.await(ctx, func() bool {
			file, err := b.file()
			return err != nil || !bytes.Equal(file.Data, before.Data)
		})
	}()
	return outcome, nil
}

// apply needs the turn.
func (b *Buffer) apply(ctx context.Context, change Change) (Outcome, error) {
	b.mu.Lock()
	current, old, typist, base := b.current(), b.text, b.typist, b.memory.Base
	b.mu.Unlock()
	if current == nil || current.Version != change.Version || current.Saved != change.Saved {
		return Outcome{}, nil
	}
	if typist.home > 0 && b.Shared {
		return Outcome{}, nil // The next read mends that Enter, which this edit would make for good.
	}
	if typist.startingLine(old) && !change.ByPerson {
		b.awaitAfter(change.Version)
		return Outcome{}, nil
	}
	next, fits := mdtext.ApplyEdits(current.Data, change.Edits)
	if !fits {
		return Outcome{}, nil
	}
	hidden := current.Data[:len(current.Data)-len(old)] // the BOM
	r := newRewrite(string(old), string(bytes.TrimPrefix(next, hidden)), typist.Selections)
	if !r.kept && typist.typing() && !change.ByPerson {
		return Outcome{Typing: true}, nil
	}
	switch applied, err := b.edit(old, change.Version, r, change.Summary); {
	case !applied && err == nil && current.Saved && b.isAt(change.Version):
		return Outcome{Applied: true, ToSave: next}, nil // A read-only editor takes no edit, and loads the file.
	case !applied:
		return Outcome{}, err
	}
	if current.Saved && b.save(ctx, base, change.Version+1) {
		return Outcome{Applied: true}, nil
	}
	b.update(func() { b.noteUnsaved(change.Summary, old, r, change.Version+1) })
	if current.Saved {
		return Outcome{Applied: true, ToSave: append(bytes.Clone(hidden), r.text...)}, nil
	}
	return Outcome{Applied: true}, nil
}

func (b *Buffer) isAt(version int) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.version == version
}

// await gives false if ctx ends before a condition on the buffer or its file holds. It checks that with mu held.
func (b *Buffer) await(ctx context.Context, holds func() bool) bool {
	for {
		b.mu.Lock()
		held := holds()
		b.mu.Unlock()
		if held {
			return true
		}
		select {
		case <-ctx.Done():
			return false
		case <-time.After(5 * time.Millisecond):
		}
	}
}

// An expected version is the one that an edit of ours will make.
type expected struct {
	rewrite
	sum     uint64
	summary string
	// overtaken is closed if a keystroke makes that version, so that the edit can no longer land.
	overtaken chan struct{}
}

// edit asks the editor to change one version of the text. It needs the turn, and waits for the outcome however long
// that takes: an edit whose caller has given up can still land.
func (b *Buffer) edit(text []byte, version int, r rewrite, summary string) (bool, error) {
	if len(r.Edits) == 0 {
		return true, nil
	}
	ours := &expected{r, sumOf([]byte(r.text)), summary, make(chan struct{})}
	b.mu.Lock()
	current := b.version == version
	if current {
		b.expected = ours
	}
	b.mu.Unlock()
	if !current {
		return false, nil
	}
	var applied bool
	answered := make(chan error, 1)
	go func() {
		var err error
		applied, err = b.Editor.Edit(text, version, r.Step)
		answered <- err
	}()
	select {
	case <-ours.overtaken: // A busy editor takes keys first, and answers seconds later.
		return false, nil
	case err := <-answered:
		if err == nil {
			b.awaitAfter(version) // Either answer means that a newer one is on its way, which the next read should see.
		}
		return applied, err
	}
}

// awaitAfter gives a later version a moment to arrive.
func (b *Buffer) awaitAfter(version int) {
	b.mu.Lock()
	arrived, changed := b.version != version, b.changed
	b.mu.Unlock()
	if !arrived {
		select {
		case <-changed:
		case <-time.After(250 * time.Millisecond):
		}
	}
}
