package buffer

import (
	"slices"
	"strings"
	"time"
)

// A person counts as typing for this long after a keystroke.
const typingPause = 15 * time.Second

// A Selection is a cursor where both its offsets are the same.
type Selection struct{ Anchor, Active int }

// Cursor is where the person is in a document.
type Cursor struct {
	Selections []Selection
	// Moves counts how often they have moved, so that an editor can ignore a correction that comes too late.
	Moves int
}

// typist is what is known of the person at a buffer.
type typist struct {
	Cursor
	// focused says that their keystrokes can reach the document.
	focused bool
	typed   time.Time
	// fields were put behind the cursor. Enter takes them to the next line, and then home is where they belong.
	fields string
	home   int
}

func (t *typist) typing() bool { return t.focused && time.Since(t.typed) < typingPause }

// SetCursor takes the editor's word on one version. A hidden document has no selections, and keeps its last.
func (b *Buffer) SetCursor(version int, focused bool, locate func(text []byte) Cursor) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if cursor := locate(b.text); version == b.version && len(cursor.Selections) > 0 {
		b.typist.Cursor = cursor
	}
	if b.typist.focused != focused {
		b.typist.focused = focused
		b.claim()
		b.settle.Request() // Another window may not have let go yet.
	}
}

// track follows an edit that the editor made to a text.
func (t *typist) track(text []byte, edit Edit) {
	t.Selections = slices.Clone(t.Selections)
	if t.home > edit.Start {
		t.home = edit.shift(t.home)
	}
	for i, s := range t.Selections {
		if edit.Start <= s.Active && s.Active <= edit.End {
			t.typed = time.Now()
			if t.fields != "" && t.home == 0 && strings.Contains(edit.Text, "\n") {
				t.noteEnter(string(text), edit)
			}
		}
		t.Selections[i] = Selection{edit.shift(s.Anchor), edit.shift(s.Active)}
	}
}

func (t *typist) noteEnter(text string, edit Edit) {
	start, end := lineAround(text, edit.Start)
	if line := text[start:end]; strings.HasSuffix(line, t.fields) && strings.TrimSpace(text[edit.Start:end]) == strings.TrimSpace(t.fields) {
		t.home = edit.Start + strings.IndexAny(edit.Text, "\r\n")
	}
}

// fieldsBack returns the fields that Enter took along to the line that they were given to.
func (t *typist) fieldsBack(text string) (r rewrite, needed bool) {
	if t.home == 0 {
		return r, false
	}
	at := t.Selections[0].Active
	if _, end := lineAround(text, at); at > t.home && strings.TrimSpace(text[at:end]) == strings.TrimSpace(t.fields) {
		r.Edits = []Edit{{t.home, t.home, t.fields}, {at, end, ""}}
		r.text = text[:t.home] + t.fields + text[t.home:at] + text[end:]
		at += len(t.fields)
		r.selections, r.kept = []Selection{{at, at}}, true
		return r, true
	}
	t.home, t.fields = 0, ""
	return r, false
}
