package buffer

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"unicode/utf8"

	"ticklist/server/internal/merge"
	"ticklist/server/internal/store"
)

// The file can change under an unsaved buffer: while the companion is dead or hung, in the moment before the first
// keystroke, or by a tool that is not Ticklist. The next save would erase that change, so it is brought in first.
// Only contents are compared. The journal could not do this: it lies in each writer's own home folder.

// reconcile runs shortly after any change to the buffer or its file.
func (b *Buffer) reconcile() {
	ctx, cancel := context.WithTimeout(b.ctx, Timeout)
	defer cancel()
	done, err := b.takeTurn(ctx)
	if err == nil {
		if err = b.catchUp(ctx, false); err == nil {
			b.finishSave()
		}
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
	steps := []func() (bool, error){b.mendEnter, b.takeBypassed, func() (bool, error) { return b.takeFile(aboutToSave) }}
	for next := 0; next < len(steps); {
		done, err := steps[next]()
		if err != nil || !done && ctx.Err() != nil {
			return cmp.Or(err, ctx.Err())
		}
		if next++; !done {
			next = 0 // The keystroke that came first may be an Enter to mend.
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
	// Merged a second time, a task that was moved there and reworded here would seem to be left out.
	whole := unseen && unsaved && bypassed.lastIs(b.memory.Base, disk)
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
	if whole {
		b.tookFile(disk, number, r, missed)
	} else if !unseen {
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
	b.tookFile(disk, number, r, missed)
	return true, nil
}

// tookFile follows the rewrite of a version that brought in all of the file's changes but those missed.
func (b *Buffer) tookFile(disk string, number int, r rewrite, missed []merge.Miss) {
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
