package store

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"ticklist/server/test/harness"
)

func newJournal(t testing.TB) Journal {
	for _, name := range []string{"HOME", "LOCALAPPDATA", "XDG_STATE_HOME"} {
		t.Setenv(name, t.TempDir())
	}
	return JournalFor("/project/TODO.md")
}

func mustAppend(t testing.TB, journal Journal, entry Entry) Entry {
	t.Helper()
	entry, err := journal.Append(entry)
	harness.Check(t, err)
	return entry
}

func summaries(t *testing.T, journal Journal) (all []string) {
	t.Helper()
	entries, err := journal.Entries()
	harness.Check(t, err)
	for _, entry := range entries {
		all = append(all, entry.Summary)
	}
	return all
}

func wantSummaries(t *testing.T, journal Journal, want ...string) {
	t.Helper()
	if got := summaries(t, journal); !slices.Equal(got, want) {
		t.Errorf("the journal holds %q, want %q", got, want)
	}
}

func patchOf(size int) json.RawMessage { return json.RawMessage(`"` + strings.Repeat("x", size) + `"`) }

// Users have version 1 on their disks: neither the fixture nor its name may change.
func TestVersion1StaysReadable(t *testing.T) {
	journal := newJournal(t)
	fixture := harness.Read(t, "testdata/journal-v1.jsonl")
	harness.Write(t, filepath.Join(os.Getenv("XDG_STATE_HOME"), "ticklist", "journal", "2eb7363bba3b66f881383e2009ee8984.jsonl"), fixture)
	start := time.Date(2026, 12, 26, 9, 0, 0, 0, time.UTC)
	want := []Entry{
		{ID: "00000000000000a1", Time: start, Actor: "cli", ActorName: "terminal", Summary: "Added Fix <login>",
			Created: true, Patch: json.RawMessage(`{"any":["JSON"]}`)},
		{ID: "00000000000000a2", Time: start.Add(60500 * time.Millisecond), Actor: "agent-1", Summary: "Undid: Added Fix <login>",
			Undoes: "00000000000000a1", Via: "buffer", Patch: json.RawMessage(`[]`)},
	}
	if got, err := journal.Entries(); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("read %+v (%v)", got, err)
	}
	for _, entry := range want {
		mustAppend(t, journal, entry)
	}
	harness.WantContent(t, journal.path, fixture+fixture)
}

func TestEachListHasItsOwnJournal(t *testing.T) {
	mustAppend(t, newJournal(t), Entry{Summary: "ours"})
	wantSummaries(t, JournalFor("/project/TODO.md"), "ours")
	wantSummaries(t, JournalFor("/project/tasks.md"))
}

func TestDamageCostsOnlyItsOwnLine(t *testing.T) {
	journal := newJournal(t)
	mustAppend(t, journal, Entry{Summary: "before"})
	damage := "\x00\x00\xff\n{}\nnull\n" + `{"v":2,"id":"later","summary":"a later release"}` + "\n" + `{"v":1,"id":"to`
	harness.Write(t, journal.path, harness.Read(t, journal.path)+damage)
	mustAppend(t, journal, Entry{Summary: "after"})
	wantSummaries(t, journal, "before", "after")
}

func TestTrimmingKeepsTheNewestEntries(t *testing.T) {
	journal := newJournal(t)
	const count, size = 400, 10_000
	for i := range count {
		mustAppend(t, journal, Entry{Summary: strconv.Itoa(i), Patch: patchOf(size)})
	}
	kept := summaries(t, journal)
	if len(kept) < trimStep/size-2 || len(kept) > 2*trimStep/size+1 {
		t.Errorf("%d entries were kept", len(kept))
	}
	for i, summary := range kept {
		if summary != strconv.Itoa(count-len(kept)+i) {
			t.Fatalf("kept %v", kept)
		}
	}
}

func TestAHugeChangeEvictsNothing(t *testing.T) {
	journal := newJournal(t)
	mustAppend(t, journal, Entry{Summary: "small"})
	mustAppend(t, journal, Entry{Summary: "huge", Patch: patchOf(trimStep * 3 / 2)})
	if entry := mustAppend(t, journal, Entry{Summary: "too huge", Patch: patchOf(MaxPatchSize)}); entry.Patch != nil {
		t.Error("a patch past the limit was kept")
	}
	wantSummaries(t, journal, "small", "huge", "too huge")
}

func TestOldJournalsMakeRoom(t *testing.T) {
	journal := newJournal(t)
	folder := filepath.Dir(journal.path)
	plant := func(name string, age time.Duration) string {
		path := filepath.Join(folder, name+journalSuffix)
		harness.Write(t, path, "")
		harness.Check(t, os.Chtimes(path, time.Time{}, time.Now().Add(-age)))
		return path
	}
	expired, oldest := plant("expired", maxJournalAge+time.Hour), plant("oldest", time.Hour)
	mustAppend(t, journal, Entry{})
	if exists(expired) || !exists(oldest) {
		t.Error("only the expired journal should have gone")
	}
	for i := range maxJournals - 2 {
		plant(fmt.Sprint(i), time.Minute)
	}
	mustAppend(t, JournalFor("/another/TODO.md"), Entry{})
	if entries, _ := os.ReadDir(folder); len(entries) != maxJournals || exists(oldest) {
		t.Errorf("%d journals are left; the oldest among them: %v", len(entries), exists(oldest))
	}
}

func TestWithoutAHomeNothingLandsInTheWorkspace(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(dir)
	t.Setenv("XDG_STATE_HOME", "relative")
	t.Setenv("HOME", "")
	t.Setenv("LocalAppData", "")
	journal := JournalFor("/project/TODO.md")
	if entry, err := journal.Append(Entry{}); err == nil || entry.ID == "" {
		t.Errorf("got %+v, %v", entry, err)
	}
	wantSummaries(t, journal)
	harness.WantOnly(t, dir)
}

func TestOneHistoryWhenAHostStripsTheStateVariable(t *testing.T) {
	terminal := newJournal(t)
	state := os.Getenv("XDG_STATE_HOME")
	t.Setenv("XDG_STATE_HOME", "")
	host := JournalFor("/project/TODO.md")
	line := func(day int) string {
		return fmt.Sprintf(`{"v":1,"id":"%d","time":"2020-01-0%[1]dT00:00:00Z","summary":"old %[1]d"}`+"\n", day)
	}
	harness.Write(t, terminal.path, line(1)+line(3))
	harness.Write(t, host.path, line(2))
	mustAppend(t, host, Entry{Summary: "host", Time: time.Now().Add(-time.Minute)})

	t.Setenv("XDG_STATE_HOME", state)
	wantSummaries(t, terminal, "old 1", "old 2", "old 3", "host")
	mustAppend(t, terminal, Entry{Summary: "terminal"})
	t.Setenv("XDG_STATE_HOME", "")
	wantSummaries(t, host, "old 1", "old 2", "old 3", "host", "terminal")
}
