package buffer

import (
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"
)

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
				w := &window{text: "- Aa\n- Cc\n", cursor: 4}
				config := Config{Path: filepath.Join(t.TempDir(), "TODO.md"), ReportsUnsaved: true, Editor: w}
				w.buffer = Open(t.Context(), config, []byte(w.text), 1)
				w.buffer.SetUnsaved(true)
				w.buffer.SetCursor(1, true, func([]byte) Cursor { return Cursor{Selections: []Selection{{4, 4}}} })
				version := 1
				keys := func(text string) {
					_, _ = w.Edit([]byte(w.text), version, Step{Edits: []Edit{{Start: w.cursor, End: w.cursor, Text: text}}})
					version++
				}
				adds := func() bool {
					outcome, _ := w.buffer.Apply(t.Context(), Change{Version: version, Edits: []Edit{{Start: 5, End: 5, Text: "- Bb\n"}}})
					return outcome.Applied
				}

				if keys("\n"); adds() {
					t.Fatal("the change did not wait")
				}
				keys(c.keys)
				<-time.After(c.pause) // on the test's own clock
				if !adds() || w.text != c.want {
					t.Errorf("the text is %q, want %q", w.text, c.want)
				}
			})
		})
	}
}
