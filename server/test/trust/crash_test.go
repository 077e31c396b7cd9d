//go:build linux

package trust

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"ticklist/server/test/harness"
)

func TestAHundredKillsLoseNothingAcknowledged(t *testing.T) {
	t.Parallel()
	// Prose makes the file slow to write, and quick to parse.
	content := "# Plan\n\n" + strings.Repeat(strings.Repeat("Background. ", 100)+"\n\n", 200) + "- [ ] First\n"
	dir, list := harness.Project(t, content)
	home, random := t.TempDir(), rand.New(rand.NewPCG(1, 2))
	serve := func() *harness.Client { return harness.Connect(t, harness.Command(dir, home, "--root", dir, "serve")) }
	leftovers := 0
	for round := range 100 {
		client := serve()
		name := func(i int) string { return fmt.Sprintf("Task %d of round %d", i, round) }
		client.Must(t, "add-todo", args{"name": name(0)})
		harness.WantOnly(t, dir, "TODO.md")

		const queued = 20
		var replies []func() harness.Reply
		for i := range queued {
			replies = append(replies, client.Start("add-todo", args{"name": name(1 + i)}))
		}
		harness.WaitUntil(t, "a write is under way", func() bool {
			return harness.IsWriting(dir) || strings.HasSuffix(harness.Read(t, list), name(queued)+"\n")
		})
		time.Sleep(time.Duration(random.IntN(3000)) * time.Microsecond) // to hit every step of a write
		client.Kill()
		if harness.IsWriting(dir) {
			leftovers++
		}

		// The file must be what it was, and a whole number of the tasks sent.
		after := harness.Read(t, list)
		kept := 0
		for ; len(content) < len(after); kept++ {
			content += "- [ ] " + name(kept) + "\n"
		}
		if after != content || kept == 0 {
			t.Fatalf("round %d tore the file; it ends %q", round, after[max(0, len(after)-200):])
		}
		for i, await := range replies {
			if await().OK() && 1+i >= kept {
				t.Fatalf("%q was acknowledged and lost", name(1+i))
			}
		}
	}
	if t.Logf("%d of 100 kills left a sibling file", leftovers); leftovers == 0 {
		t.Error("no kill came in the middle of a write")
	}
	client := serve()
	client.Must(t, "add-todo", args{"name": "Last"})
	harness.WantOnly(t, dir, "TODO.md")
	client.Must(t, "undo-todo", nil)
	harness.WantContent(t, list, content)
}

func TestUndoSurvivesACrash(t *testing.T) {
	t.Parallel()
	dir, list := harness.Project(t, sample)
	home := t.TempDir()
	crashed := harness.Connect(t, harness.Command(dir, home, "serve"))
	crashed.Must(t, "remove-todo", args{"keyword": "First"})
	crashed.Kill()
	harness.Connect(t, harness.Command(dir, home, "serve")).Must(t, "undo-todo", nil)
	harness.WantContent(t, list, sample)
}

func TestABrokenJournalNeverBlocksAWrite(t *testing.T) {
	t.Parallel()
	dir, list := harness.Project(t, sample)
	home := t.TempDir()
	client := harness.Connect(t, harness.Command(dir, home, "serve"))
	client.Must(t, "toggle-todo", args{"keyword": "First"})
	journals, _ := filepath.Glob(filepath.Join(home, "state", "ticklist", "journal", "*"))
	if len(journals) != 1 {
		t.Fatalf("found the journals %q", journals)
	}

	harness.Write(t, journals[0], "\x00\xff{\"v\":1,")
	client.Must(t, "toggle-todo", args{"keyword": "Second"})
	client.Must(t, "undo-todo", nil)

	harness.Check(t, os.RemoveAll(filepath.Join(home, "state")))
	harness.Write(t, filepath.Join(home, "state"), "a file in the folder's place")
	if text := client.Must(t, "toggle-todo", args{"keyword": "First"}); !strings.Contains(text, "cannot be undone") {
		t.Errorf("the reply has no warning: %q", text)
	}
	client.Call("undo-todo", nil).WantRefusal(t, "journal")
	harness.WantContent(t, list, sample)
}
