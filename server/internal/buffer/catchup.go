package buffer

import (
	"bytes"
	"cmp"
	"context"
	"os"
	"slices"
	"time"
	"unicode/utf8"

	"ticklist/server/internal/merge"
	"ticklist/server/internal/store"
)

// The file can change under an unsaved buffer: while the companion is dead or hung, in the moment before the first
// keystroke, or by a tool that is not Ticklist. The next save would erase that change, so it is brought in first.
// Only contents are compared. The journal could not do this: it lies in each writer's own home folder.

const (
	longestSave = 5 * time.Second
	// VS Code stops waiting for a save's participants after 1.5 seconds.
	beforeSave = time.Second
)

// reconcile runs shortly after any change to the buffer or its file.
func (b *Buffer) reconcile() {
	ctx, cancel := context.WithTimeout(b.ctx, Timeout)
	defer cancel()
	done, err := b.takeTurn(ctx)
	if err == nil {
		err = b.catchUp(ctx, false)
		done()
	}

	b.mu.Lock()
	defer b.mu.Unlock()
	if b.closed {
		return
	}
	b.claim()
	if len(b.undone) > 0 {
		b.offerUndone()
	}
	if err != nil || b.isSaving() {
		b.settle.Request()
	} else if !b.unsaved() && string(plain(b.text)) == b.memory.Base {
		// The text counts too: a restored document opens first, and is called unsaved a moment later.
		b.offerDiscarded()
	}
}

// catchUp brings into the buffer what others meant for it. It needs the turn.
func (b *Buffer) catchUp(ctx context.Context, aboutToSave bool) error {
	if !b.Shared {
		return nil
	}
	for _, step := range []func() (bool, error){b.mendEnter, b.takeBypassed, func() (bool, error) { return b.takeFile(aboutToSave) }} {
		// A keystroke that comes first has a step worked out again.
		for done, err := false, error(nil); !done; {
			if done, err = step(); err != nil || !done && ctx.Err() != nil {
				return cmp.Or(err, ctx.Err())
			}
		}
	}
	return nil
}

func (b *Buffer) mendEnter() (bool, error) {
	b.mu.Lock()
	text, number := b.text, b.version
	var r rewrite
	if b.typist.home > 0 {
		r = b.typist.sendHome(string(text))
	}
	b.mu.Unlock()
	return b.edit(text, number, r, "")
}

// takeBypassed waits out a save. Where the file has changes too, takeFile tells of what does not fit.
func (b *Buffer) takeBypassed() (bool, error) {
	bypassed, done := bypassOf(b.Path, b.Process).read()
	if !bypassed.open() {
		return true, nil
	}
	b.mu.Lock()
	disk, unseen := b.followDisk()
	text, number, selections, saving := b.text, b.version, b.typist.Selections, b.isSaving()
	unsaved := b.unsaved()
	b.mu.Unlock()
	if saving {
		return true, nil
	}
	if redone, _ := bypassed.redo([]byte(disk)); unseen && !unsaved && string(redone) == disk {
		done() // The editor is about to load them.
		return true, nil
	}
	redone, missed := bypassed.redo(plain(text))
	r := newRewrite(string(text), string(styledAs(text, redone)), selections)
	applied, err := b.edit(text, number, r, fromFile)
	if !applied {
		return false, err
	}
	done()
	if !unseen {
		b.offerMissed(missed)
		if len(r.Edits) > 0 {
			b.update(func() { b.noteUnsaved(fromFile, text, r, number+1) })
		}
	}
	return true, nil
}

// takeFile merges a file that has changed under unsaved text, or under text about to be saved.
func (b *Buffer) takeFile(aboutToSave bool) (bool, error) {
	b.mu.Lock()
	disk, unseen := b.followDisk()
	wanted := aboutToSave || b.unsaved() && !b.isSaving()
	base, text, number, selections := b.memory.Base, b.text, b.version, b.typist.Selections
	b.mu.Unlock()
	if !unseen || !wanted {
		return true, nil
	}

	merged, missed := merge.CatchUp([]byte(base), plain(text), []byte(disk))
	r := newRewrite(string(text), string(styledAs(text, merged)), selections)
	if applied, err := b.edit(text, number, r, fromFile); !applied {
		return false, err
	}
	if len(r.Edits) > 0 {
		number++
	}
	b.offerMissed(missed)
	b.mu.Lock()
	defer b.mu.Unlock()
	// An earlier version that turns up in the file is no longer a save.
	for len(b.versions) > 1 && b.versions[0].number < number {
		b.versions = b.versions[1:]
	}
	b.memory.Base = disk
	b.remember()
	return true, nil
}

// file needs mu.
func (b *Buffer) file() (store.Snapshot, error) { return store.Read(b.Path, b.text) }

// followDisk notes a file that the editor has loaded or saved, and returns one that it has not seen. It needs mu.
func (b *Buffer) followDisk() (unseen string, found bool) {
	saved, err := b.file()
	disk := plain(saved.Data)
	if err != nil || b.closed || string(disk) == b.memory.Base {
		return "", false
	}
	if b.findVersion(disk) {
		b.memory.Base = string(disk)
		b.remember()
		return "", false
	}
	// A file that is gone, emptied on the way to being rewritten, or in another encoding has nothing to bring in.
	return string(disk), len(disk) > 0 && utf8.Valid(disk) && !bytes.Contains(disk, []byte{0})
}

// findVersion reports whether the buffer has had a text, and if so forgets the versions before it. It needs mu.
func (b *Buffer) findVersion(text []byte) bool {
	sum := sumOf(text)
	for at, v := range slices.Backward(b.versions) {
		if v.sum == sum {
			b.versions = b.versions[at:]
			return true
		}
	}
	return false
}

// isSaving needs mu.
func (b *Buffer) isSaving() bool { return time.Now().Before(b.saveEnds) }

// WillSave catches up a last time. The editor would still call the file newer than its buffer and ask which to keep,
// so a file whose every change is in the buffer gets back the time at which the editor last saw it.
func (b *Buffer) WillSave() {
	ctx, cancel := context.WithTimeout(b.ctx, beforeSave)
	defer cancel()
	if done, err := b.takeTurn(ctx); err == nil {
		defer done()
		_ = b.catchUp(ctx, true) // What was not brought in is left for after the save.
	}
	b.update(func() {
		if disk, unseen := b.followDisk(); unseen {
			bypassOf(b.Path, b.Process).leave([]byte(b.memory.Base), []byte(disk))
		}
		b.saveEnds, b.saving = time.Now().Add(longestSave), b.text
		saved, err := b.file()
		if err == nil && saved.Modified.After(b.memory.Loaded) && string(plain(saved.Data)) == b.memory.Base {
			_ = os.Chtimes(b.Path, time.Time{}, b.memory.Loaded) // Or the editor asks.
		}
	})
}

// DidSave follows a save that succeeded. The text may have changed during it, and the file since. Then it is the
// earliest that can have been saved: with a later one for base, the file would seem to take back what was typed.
func (b *Buffer) DidSave() {
	b.update(func() {
		saved := b.text
		if file, err := b.file(); err == nil && b.findVersion(file.Data) {
			saved, b.memory.Loaded = file.Data, file.Modified
		} else if b.saving != nil {
			saved = b.saving
		}
		if b.findVersion(saved) { // Or a later one has been seen in the file.
			b.memory.Base = string(plain(saved))
		}
		b.saveEnds, b.saving = time.Time{}, nil
		b.memory.Unsaved.settleUpTo(b.versions[0].number)
		if !b.memory.Unsaved.open() {
			b.memory.Unsaved = changes{}
		}
		b.remember()
	})
}
