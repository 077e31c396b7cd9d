package buffer

import (
	"bytes"
	"unicode/utf8"

	"ticklist/server/internal/mdtext"
)

// A pending reload is changes to a saved text that are not yet known for the file's, and not the person's.
type reload struct {
	from     []byte
	typist   typist
	arrivals []arrival
}

// Change takes the next version. Each of its edits is located in the text that the one before it left.
func (b *Buffer) Change(version int, edits ...func(text []byte) Edit) {
	b.update(func() {
		old, oldSum, was, wasUnsaved := b.text, b.sum(), b.typist, b.unsaved()
		text, oneKey := old, false
		for _, locate := range edits {
			edit := locate(text)
			oneKey = len(edits) == 1 && edit.Start == edit.End && utf8.RuneCountInString(edit.Text) == 1
			b.typist.track(text, edit)
			text, _ = mdtext.ApplyEdits(text, []Edit{edit})
		}
		b.setText(text, version)

		ours := b.expected
		if b.expected = nil; ours != nil && ours.sum == b.sum() {
			b.typist, b.reload = was, nil
			b.tookEdit(ours, old, oldSum)
			return
		}
		if ours != nil && oneKey { // Anything larger may be our edit, as the editor reworked it.
			close(ours.overtaken)
		}
		if !wasUnsaved && b.reload == nil && string(plain(old)) == b.memory.Base {
			b.reload = &reload{from: old, typist: was}
		}
		if b.reload != nil && b.tookReload(oldSum) {
			b.typist.typed = was.typed
			return
		}
		b.noteUndo(old, oldSum)
	})
}

// tookEdit needs mu.
func (b *Buffer) tookEdit(ours *expected, old []byte, oldSum uint64) {
	if ours.summary != "" {
		b.arrived(arrival{oldSum, ours.sum, ours.summary})
	}
	if ours.text != string(b.text) {
		b.typist.Selections, b.typist.home = nil, 0 // The editor chose other line ends.
		return
	}
	b.typist.noteBehind(string(old), ours.rewrite)
	b.moveCursor(Cursor{ours.selections, b.typist.Moves})
}

// tookReload reports whether the editor has just loaded the file. It does that in one edit from the first changed
// line to the last, which throws out a cursor between them. It needs mu.
func (b *Buffer) tookReload(oldSum uint64) bool {
	pending := b.reload
	pending.arrivals = append(pending.arrivals[max(0, len(pending.arrivals)-versionsKept):], arrival{oldSum, b.sum(), fromFile})
	file, err := b.file()
	if disk := plain(file.Data); err != nil || string(disk) == b.memory.Base || !bytes.Equal(disk, plain(b.text)) {
		return false
	}
	b.reload, b.versions = nil, b.versions[len(b.versions)-1:]
	b.memory.Base, b.memory.Loaded = string(plain(b.text)), file.Modified
	b.remember()
	b.arrived(pending.arrivals...)
	was, r := pending.typist, rewrite{text: string(b.text)}
	r.selections, _ = newFollower(string(pending.from), r.text).selections(was.Selections)
	was.noteBehind(string(pending.from), r)
	b.typist.behind, b.typist.home = was.behind, 0
	b.moveCursor(Cursor{r.selections, was.Moves})
	return true
}

// moveCursor needs mu.
func (b *Buffer) moveCursor(to Cursor) {
	if b.typist.Selections = to.Selections; len(to.Selections) > 0 {
		go b.Editor.Select(b.text, b.version, to)
	}
}
