package buffer

import (
	"bytes"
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
	// behind is what others added to the task being typed in, right after the cursor: fields, notes or subtasks.
	// Enter takes it along to the next line, and then home is where it belongs.
	behind string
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
	if t.behind, t.home = "", 0; !t.typing() || len(t.Selections) != 1 || len(r.selections) != 1 {
		return
	}
	for _, rest := range []func(string, int) string{restOfTask, restOfLine} {
		if was := rest(old, t.Selections[0].Active); isBlank(was) || was == earlier {
			if now := rest(r.text, r.selections[0].Active); !isBlank(now) {
				t.behind = now
			}
			return
		}
	}
}

func restOfLine(text string, at int) string {
	_, end := lineAround(text, at)
	return text[at:end]
}

// restOfTask goes on through the lines that are indented under the cursor's.
func restOfTask(text string, at int) string {
	start, end := lineAround(text, at)
	for own := text[start:end]; !isBlank(own) && end < len(text); {
		from, to := lineAround(text, end+strings.IndexByte(text[end:], '\n')+1)
		if next := text[from:to]; to <= end || isBlank(next) || indentOf(next) <= indentOf(own) {
			break
		}
		end = to
	}
	return text[at:end]
}

// sendHome returns what Enter took along to the task that it was given to, or gives up with no edits.
func (t *typist) sendHome(text string) (r rewrite) {
	at, fields := t.Selections[0].Active, restOfLine(t.behind, 0)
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
