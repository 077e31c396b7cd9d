package buffer

import (
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"
)

// typingAt opens an unsaved text with the person's cursor in it.
func typingAt(t *testing.T, text string, cursor int, shared bool) *window {
	w := &window{text: text, cursor: cursor}
	config := Config{Path: filepath.Join(t.TempDir(), "TODO.md"), ReportsUnsaved: true, Shared: shared, Editor: w}
	w.buffer = Open(t.Context(), config, []byte(text), 1)
	t.Cleanup(w.buffer.Leave)
	w.buffer.SetUnsaved(true)
	w.buffer.SetCursor(1, true, func([]byte) Cursor { return Cursor{Selections: []Selection{{cursor, cursor}}} })
	return w
}

func (w *window) keys(text string) {
	_, _ = w.Edit([]byte(w.text), w.buffer.version, Step{Edits: []Edit{{Start: w.cursor, End: w.cursor, Text: text}}})
}

func (w *window) takes(t *testing.T, edit Edit) bool {
	outcome, _ := w.buffer.Apply(t.Context(), Change{Version: w.buffer.version, Edits: []Edit{edit}})
	return outcome.Applied
}

func TestAChangeWaitsForTheKeyAfterEnter(t *testing.T) {
	for name, c := range map[string]struct {
		keys  string
		pause time.Duration
		want  string
	}{
		"an indent": {"  ", 0, "- Aa\n  \n- Bb\n- Cc\n"},
		"a pause":   {"", flowPause, "- Aa\n- Bb\n\n- Cc\n"},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				w := typingAt(t, "- Aa\n- Cc\n", 4, false)
				adds := func() bool { return w.takes(t, Edit{Start: 5, End: 5, Text: "- Bb\n"}) }
				if w.keys("\n"); adds() {
					t.Fatal("the change did not wait")
				}
				w.keys(c.keys)
				<-time.After(c.pause) // on the test's own clock
				if !adds() || w.text != c.want {
					t.Errorf("the text is %q, want %q", w.text, c.want)
				}
			})
		})
	}
}

func TestAChangeWaitsForEnterToBeMendedOnlyWhereItWillBe(t *testing.T) {
	for shared, want := range map[bool]string{
		true:  "- [ ] Aa @bot\n- [ ] Bb\n- [x] Cc\n",
		false: "- [ ] Aa\n- [ ] Bb @bot\n- [x] Cc\n",
	} {
		synctest.Test(t, func(t *testing.T) {
			w := typingAt(t, "- [ ] Aa\n- [ ] Cc\n", 8, shared)
			w.takes(t, Edit{Start: 8, End: 8, Text: " @bot"})
			w.keys("\n- [ ] Bb")
			for range 2 { // A caller reads again when its change is not taken.
				if w.takes(t, Edit{Start: 26, End: 27, Text: "x"}) {
					break
				}
				_, _ = w.buffer.Read(t.Context())
			}
			if w.text != want {
				t.Errorf("shared %v: the text is %q, want %q", shared, w.text, want)
			}
		})
	}
}
