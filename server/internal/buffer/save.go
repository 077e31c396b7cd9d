package buffer

import (
	"context"
	"os"
	"time"
)

const (
	longestSave = 5 * time.Second
	// VS Code stops waiting for a save's participants after 1.5 seconds.
	beforeSave = time.Second
)

// saving is what is known of a save that has not been reported done. LSP never says that one failed.
type saving struct {
	text []byte    // as it began, or nil if none has
	ends time.Time // when to stop waiting for it
	// newer says that the editor may have found the file newer than its buffer.
	newer bool
}

// isSaving needs mu.
func (b *Buffer) isSaving() bool { return time.Now().Before(b.saving.ends) }

// WillSave catches up a last time.
func (b *Buffer) WillSave() {
	b.mu.Lock()
	saves := b.saves
	b.mu.Unlock()
	ctx, cancel := context.WithTimeout(b.ctx, beforeSave)
	defer cancel()
	if done, err := b.takeTurn(ctx); err == nil {
		defer done()
		_ = b.catchUp(ctx, true) // What was not brought in is left for after the save.
	}
	b.update(func() {
		if b.saves != saves {
			return // The editor did not wait.
		}
		if disk, unseen := b.followDisk(); unseen {
			past := bypassOf(b.Path, b.Process)
			if bypassed, _ := past.read(); !bypassed.lastIs(b.memory.Base, disk) {
				past.leave([]byte(b.memory.Base), []byte(disk))
			}
		}
		b.saving = saving{text: b.text, ends: time.Now().Add(longestSave), newer: b.backdate() || b.saving.newer}
	})
}

// backdate gives a file whose every change is in the buffer the time at which the editor last saw it. The editor would
// otherwise call the file newer than its buffer, and ask which to keep. It needs mu.
func (b *Buffer) backdate() bool {
	file, err := b.file()
	return err == nil && file.Modified.After(b.memory.Loaded) && string(plain(file.Data)) == b.memory.Base &&
		os.Chtimes(b.Path, time.Time{}, b.memory.Loaded) == nil
}

// DidSave follows a save that succeeded. The text may have changed during it, and the file since. Then it is the
// earliest that can have been saved: with a later one for base, the file would seem to take back what was typed.
func (b *Buffer) DidSave() {
	b.update(func() {
		saved := b.text
		if file, err := b.file(); err == nil && b.findVersion(file.Data) {
			// Whoever went past the editor may have written the same as a later version.
			if saved = file.Data; len(bypassOf(b.Path, b.Process).recent()) == 0 {
				b.memory.Loaded = file.Modified
			}
			// VS Code calls a text unmodified after any save, even if it has changed since that began.
			b.modified = b.modified || sumOf(saved) != b.sum()
		} else if b.saving.text != nil {
			saved = b.saving.text
		}
		if b.findVersion(saved) { // Or a later one has been seen in the file.
			b.memory.Base = string(plain(saved))
		}
		b.saving = saving{}
		b.saves++
		b.memory.Unsaved.settleUpTo(b.versions[0].number)
		if !b.memory.Unsaved.open() {
			b.memory.Unsaved = changes{}
		}
		b.remember()
	})
}

// save has the editor save a version that differs from base by one change of ours, and nothing that was typed.
// It reports whether the file has the change, by that save or by one of the editor's own. It needs the turn.
func (b *Buffer) save(ctx context.Context, base string, version int) (saved bool) {
	b.mu.Lock()
	file, err := b.file()
	b.mu.Unlock()
	// A caller that gave up would write the file while the editor does, so a late save is not begun.
	if deadline, _ := ctx.Deadline(); err == nil && string(plain(file.Data)) == base && time.Until(deadline) > Timeout/2 {
		b.askToSave(version)
	}
	b.await(ctx, func() bool {
		b.followDisk()
		saved = b.memory.Base != base && b.versions[0].number >= version
		return saved || !b.isSaving()
	})
	return saved
}

// askToSave reports whether the editor tried. It needs the turn.
func (b *Buffer) askToSave(version int) (tried bool) {
	b.mu.Lock()
	earlier, saves, current := b.saving.text, b.saves, b.version == version
	if current {
		b.saving.text = b.text
	}
	b.mu.Unlock()
	tried = current && b.Editor.Save(version)

	b.mu.Lock()
	defer b.mu.Unlock()
	switch {
	case b.saves != saves || b.isSaving():
	case !tried:
		b.saving.text = earlier
	default:
		// The editor's word that it succeeded comes a moment after its answer.
		b.saving.ends = time.Now().Add(beforeSave)
	}
	return tried
}

// finishSave repeats a save that met a change to the file, now that the buffer has that change. VS Code gives such a
// save up, and auto save with it, until another succeeds with no keystroke in between. It needs the turn.
func (b *Buffer) finishSave() {
	b.mu.Lock()
	waiting := b.isSaving()
	if !waiting && (b.saving.text != nil || b.owesSave) {
		if _, waiting = b.followDisk(); !waiting {
			// Only the focused tab can be saved. Another keeps the editor's own question.
			wanted := b.unsaved() && b.typist.focused
			b.owesSave, b.saving = wanted && (b.backdate() || b.saving.newer || b.owesSave), saving{}
		}
	}
	due, version := b.owesSave && !waiting, b.version
	b.mu.Unlock()
	if due && b.askToSave(version) {
		b.update(func() { b.owesSave = b.version != version })
	}
}
