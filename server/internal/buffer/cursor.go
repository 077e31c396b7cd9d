package buffer

import (
	"bytes"
	"slices"
	"strings"
	"time"
)

const (
	// A person counts as typing for this long after a keystroke.
	typingPause = 15 * time.Second
	// After this long they will look before they type on.
	flowPause = time.Second
)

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
	// behind is what others added to the task being typed in, right after the cursor: fields, notes or subtasks.
	// Enter takes it along to the next line, and then home is where it belongs.
	behind string
	home   int
}

func (t *typist) typing() bool { return t.focused && time.Since(t.typed) < typingPause }

func (b *Buffer) isTyping() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.typist.typing()
}

// startingLine is true just after Enter, until the next key shows whether the line belongs to the task above.
func (t *typist) startingLine(text []byte) bool {
	return t.focused && time.Since(t.typed) < flowPause && slices.ContainsFunc(t.Selections, func(s Selection) bool {
		start, end := lineAround(string(text), s.Active)
		return start == end
	})
}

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
		t.home = shift(t.home, edit)
	}
	for i, s := range t.Selections {
		if edit.Start <= s.Active && s.Active <= edit.End {
			t.typed = time.Now()
			if enter := strings.IndexAny(edit.Text, "\r\n"); enter >= 0 && t.home == 0 && t.behind != "" &&
				bytes.HasPrefix(bytes.TrimLeft(text[edit.Start:], blanks), []byte(strings.TrimLeft(t.behind, blanks))) {
				t.home = edit.Start + enter
			}
		}
		t.Selections[i] = Selection{shift(s.Anchor, edit), shift(s.Active, edit)}
	}
}

// noteBehind looks at an edit of ours before the cursor is moved.
func (t *typist) noteBehind(old string, r rewrite) {
	earlier := t.behind
	if t.behind, t.home = "", 0; !t.focused || len(t.Selections) != 1 || len(r.selections) != 1 {
		return
	}
	was, now := restOfTask(old, t.Selections[0].Active), restOfTask(r.text, r.selections[0].Active)
	own := strings.TrimLeft(strings.TrimPrefix(was, earlier), blanks)
	added, found := strings.CutSuffix(now, own)
	if !found && strings.HasPrefix(now, earlier) {
		t.behind = earlier
	} else if found && !isBlank(added) {
		t.behind = added
	}
}

// restOfTask goes on through the indented lines below, all of which a new task at the margin would take over.
func restOfTask(text string, at int) string {
	start, end := lineAround(text, at)
	for !isBlank(text[start:end]) && end < len(text) {
		from, to := lineAround(text, end+strings.IndexByte(text[end:], '\n')+1)
		if next := text[from:to]; to <= end || isBlank(next) || indentOf(next) == 0 {
			break
		}
		end = to
	}
	return text[at:end]
}

// sendHome returns what Enter took along to the task that it was given to, or gives up with no edits.
func (t *typist) sendHome(text string) (r rewrite) {
	_, firstEnd := lineAround(t.behind, 0)
	at, fields := t.Selections[0].Active, t.behind[:firstEnd]
	_, end := lineAround(text, at)
	// The editor may have closed a bracket in between, or dropped the space.
	between, found := strings.CutSuffix(text[at:end], strings.TrimLeft(fields, blanks))
	if lines := t.behind[len(fields):]; found && at > t.home && strings.HasPrefix(text[end:], lines) {
		cut := Edit{Start: at + len(strings.TrimRight(between, blanks)), End: end + len(lines)}
		r.Edits = []Edit{{Start: t.home, End: t.home, Text: t.behind}, cut}
		r.text = text[:t.home] + t.behind + text[t.home:cut.Start] + text[cut.End:]
		at += len(t.behind)
		r.selections, r.kept = []Selection{{at, at}}, true
		return r
	}
	t.home, t.behind = 0, ""
	return r
}
