package buffer

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"ticklist/server/internal/mdtext"
	"ticklist/server/internal/samples"
	"ticklist/shared"
)

// A window applies every edit, and moves its cursor by the edits alone.
type window struct {
	buffer *Buffer
	text   string
	cursor int
	offers chan Offer
}

func (w *window) Edit(text []byte, version int, step Step) (bool, error) {
	next, _ := mdtext.ApplyEdits(text, step.Edits)
	var changes []func([]byte) Edit
	for i := len(step.Edits) - 1; i >= 0; i-- {
		edit := step.Edits[i]
		changes = append(changes, func([]byte) Edit { return edit })
		if stays := w.cursor == edit.Start && (edit.End > edit.Start || step.AfterCursor && i == len(step.Edits)-1); !stays {
			w.cursor = shift(w.cursor, edit)
		}
	}
	w.text = string(next)
	w.buffer.Change(version+1, changes...)
	return true, nil
}

func (w *window) Offer(offer Offer)        { w.offers <- offer }
func (*window) Save(int) bool              { return false }
func (*window) Select([]byte, int, Cursor) {}
func (*window) Warn(string)                {}
func (*window) Changed()                   {}

// catchUpWith has a person type one text over base while the file gets another. It returns what they were told.
func catchUpWith(t *testing.T, dir, base, typed, disk string, cursor int) (w *window, told string) {
	t.Helper()
	write := func(text string) {
		if err := os.WriteFile(filepath.Join(dir, "TODO.md"), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	storage := filepath.Join(dir, "storage")
	defer os.RemoveAll(storage)
	write(base)
	w = &window{text: typed, cursor: cursor, offers: make(chan Offer, 1)}
	config := Config{Path: filepath.Join(dir, "TODO.md"), Storage: storage, ReportsUnsaved: true, Shared: true, Editor: w}
	w.buffer = Open(t.Context(), config, []byte(typed), 1)
	defer w.buffer.Leave()
	w.buffer.SetCursor(1, false, func([]byte) Cursor { return Cursor{Selections: []Selection{{cursor, cursor}}} })
	write(disk)
	w.buffer.WillSave()
	kept, err := os.ReadFile(filepath.Join(storage, shared.DroppedChanges))
	if err == nil {
		<-w.offers
	}
	return w, diffMarks.ReplaceAllString(string(kept), "")
}

var diffMarks = regexp.MustCompile(`(?m)^([#@].*\n|[-+])`)

func TestACatchUpLosesNothingUnsaid(t *testing.T) {
	t.Parallel()
	const forks = 1000
	dir, toldOf := t.TempDir(), 0
	for seed := range uint64(forks) {
		fork := samples.NewFork(seed)
		typed := string(fork.Ours)
		start, cursor := lineAround(typed, rand.New(rand.NewPCG(seed, 0)).IntN(len(typed)+1))
		w, told := catchUpWith(t, dir, string(fork.Base), typed, string(fork.Theirs), cursor)
		if err := fork.Check([]byte(w.text), told); err != nil {
			t.Fatalf("seed %d: %v\n%s\ntold:\n%s", seed, err, w.text, told)
		}
		if told != "" {
			toldOf++
		}
		// A line that comes through once, unchanged, still has the cursor.
		line := "\n" + typed[start:cursor] + "\n"
		if from, _ := lineAround(w.text, w.cursor); len(line) > 10 && strings.Count("\n"+typed, line) == 1 &&
			strings.Count("\n"+w.text, line) == 1 && !fork.HasNamesakes() && w.text[from:w.cursor] != typed[start:cursor] {
			t.Fatalf("seed %d: the cursor left %q for %q in\n%s", seed, line, w.text[from:w.cursor], w.text)
		}
	}
	t.Logf("the person was told of something in %d of %d", toldOf, forks)
	if toldOf > forks/2 {
		t.Error("most changes were not carried over")
	}
}

// Each side changes its own tasks, so there is one right text, and nothing to tell.
func TestACatchUpKeepsBothSidesOnceAndInOrder(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 0))
		name := func() string { return fmt.Sprintf("- [ ] task%x", random.Uint64()) }
		base, want, sides := "# List\n", "# List\n", [2]string{"# List\n", "# List\n"}
		for range 1 + random.IntN(100) {
			was := name()
			now := []string{
				was + "\n", was + "\n", "", strings.Replace(was, "[ ]", "[x]", 1) + "\n", was + " 🎉\n", was + "\n" + name() + "\n",
			}[random.IntN(6)]
			changer := random.IntN(2)
			base, want = base+was+"\n", want+now
			sides[changer], sides[1-changer] = sides[changer]+now, sides[1-changer]+was+"\n"
		}
		for what, c := range map[string][2]string{"typed": {sides[1], want}, "caught up": {want, want}, "untouched": {base, sides[0]}} {
			if w, told := catchUpWith(t, dir, base, c[0], sides[0], 0); w.text != c[1] || told != "" {
				t.Fatalf("seed %d: the %s text became\n%s\nwant\n%s\ntold:\n%s", seed, what, w.text, c[1], told)
			}
		}
	}
}

func TestATickChangesOneByte(t *testing.T) {
	r := newRewrite("- [ ] a\n- [ ] b c\n- [ ] d\n", "- [x] a\n- [x] b c\n- [ ] d\n", []Selection{{17, 17}})
	if got := fmt.Sprint(r.Edits); got != "[{3 4 x} {11 12 x}]" {
		t.Errorf("the edits are %s", got)
	}
}

// Whatever the texts and selections, the edits lead to the text, which differs from the one asked for only in blanks.
func FuzzRewrite(f *testing.F) {
	f.Add("- [ ] Aa \n  \n- [ ] Bb", "- [ ] Bb\n- [x] Aa @é\n", uint8(9), uint8(9), false)
	f.Add("- Aa\n  note\n\n# B\n", "# B\n- [ ] Aa\n  note\n", uint8(2), uint8(12), true)
	f.Add("- Aa\n  ", "- Aa\n- Bb\n  ", uint8(7), uint8(7), true)
	f.Fuzz(func(t *testing.T, old, now string, anchor, active uint8, crlf bool) {
		clean := func(text string) string {
			text = strings.NewReplacer("\r", "", mdtext.BOM, "").Replace(strings.ToValidUTF8(text, "?"))
			if crlf {
				return strings.ReplaceAll(text, "\n", "\r\n")
			}
			return text
		}
		old, now = clean(old), clean(now)
		places := []int{len(old)}
		for at := range old {
			if at == 0 || old[at-1] != '\r' {
				places = append(places, at)
			}
		}
		r := newRewrite(old, now, []Selection{{places[int(anchor)%len(places)], places[int(active)%len(places)]}})
		got, _ := mdtext.ApplyEdits([]byte(old), r.Edits)
		if string(got) != r.text || strings.Join(strings.Fields(r.text), "") != strings.Join(strings.Fields(now), "") {
			t.Errorf("the edits %v give %q and not %q", r.Edits, got, r.text)
		}
		if s := r.selections[0]; min(s.Anchor, s.Active) < 0 || max(s.Anchor, s.Active) > len(r.text) {
			t.Errorf("the selection %v leaves %q", s, r.text)
		}
	})
}
