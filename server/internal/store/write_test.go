package store

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ticklist/server/test/harness"
)

func mustRead(t testing.TB, path string) Snapshot {
	t.Helper()
	snapshot, err := Read(path, nil)
	harness.Check(t, err)
	return snapshot
}

func mustAcquire(t testing.TB, path string) *Lock {
	t.Helper()
	lock, err := Acquire(t.Context(), path)
	harness.Check(t, err)
	t.Cleanup(lock.Release)
	return lock
}

func TestReadSeesAChangeThatKeepsSizeAndTime(t *testing.T) {
	original := strings.Repeat("- [ ] task\n", 20_000)
	for _, offset := range []int{0, len(chunk{}) - 1, len(chunk{}), len(original) - 1} {
		_, list := harness.Project(t, original)
		before := mustRead(t, list)
		edited := original[:offset] + "#" + original[offset+1:]
		harness.Write(t, list, edited)
		harness.Check(t, os.Chtimes(list, before.Modified, before.Modified))
		if after, err := Read(list, before.Data); err != nil || string(after.Data) != edited {
			t.Errorf("a change at byte %d went unseen (%v)", offset, err)
		}
	}
}

func TestReadReturnsKnownBytesThemselves(t *testing.T) {
	for _, size := range []int{1, len(chunk{}), len(chunk{}) + 1} {
		_, list := harness.Project(t, strings.Repeat("x", size))
		known := mustRead(t, list).Data
		if again, err := Read(list, known); err != nil || &again.Data[0] != &known[0] {
			t.Errorf("%d equal bytes were copied (%v)", size, err)
		}
	}
}

func TestReadTellsEmptyFromMissing(t *testing.T) {
	dir, list := harness.Project(t, "")
	if !mustRead(t, list).Exists || mustRead(t, filepath.Join(dir, "no", "TODO.md")).Exists {
		t.Error("an empty file exists, and a missing one does not")
	}
}

func TestSizeLimit(t *testing.T) {
	_, list := harness.Project(t, "")
	harness.Check(t, os.Truncate(list, MaxFileSize))
	full := mustRead(t, list)
	if err := mustAcquire(t, list).Replace(full, make([]byte, MaxFileSize+1)); !errors.Is(err, ErrTooLarge) {
		t.Errorf("writing past the limit: %v", err)
	}
	harness.Check(t, os.Truncate(list, MaxFileSize+1))
	if _, err := Read(list, nil); !errors.Is(err, ErrTooLarge) {
		t.Errorf("reading past the limit: %v", err)
	}
}

func TestOnlyReplaceCreatesTheFolder(t *testing.T) {
	dir := t.TempDir()
	list := filepath.Join(dir, "docs", "TODO.md")
	lock := mustAcquire(t, list)
	harness.WantOnly(t, dir)
	harness.Check(t, lock.Replace(Snapshot{}, []byte("new\n")))
	harness.WantContent(t, list, "new\n")
	if _, err := lockFolder(filepath.Dir(list), false); !errors.Is(err, errHeld) {
		t.Errorf("the new folder is not locked: %v", err)
	}
}

func TestAnEditAfterTheReadIsNeverOverwritten(t *testing.T) {
	for name, edit := range map[string]func(t *testing.T, list string){
		"same size": func(t *testing.T, list string) { harness.Write(t, list, "- [x] a\n") },
		"longer":    func(t *testing.T, list string) { harness.Write(t, list, "- [ ] a\nmore") },
		"emptied":   func(t *testing.T, list string) { harness.Write(t, list, "") },
		"deleted":   func(t *testing.T, list string) { harness.Check(t, os.Remove(list)) },
	} {
		t.Run(name, func(t *testing.T) {
			dir, list := harness.Project(t, "- [ ] a\n")
			lock, old := mustAcquire(t, list), mustRead(t, list)
			edit(t, list)
			edited := mustRead(t, list)
			for _, err := range []error{lock.Replace(old, []byte("ours\n")), lock.Delete(old)} {
				if !errors.Is(err, ErrChanged) {
					t.Errorf("got %v, want ErrChanged", err)
				}
			}
			if now := mustRead(t, list); now.Exists != edited.Exists || !bytes.Equal(now.Data, edited.Data) {
				t.Errorf("the edit was overwritten with %q", now.Data)
			}
			if left, _ := filepath.Glob(filepath.Join(dir, "*.tmp")); len(left) > 0 {
				t.Errorf("%q was left behind", left)
			}
		})
	}
}

func TestAFileThatAppearedIsNeverOverwritten(t *testing.T) {
	_, list := harness.Project(t, "")
	if err := mustAcquire(t, list).Replace(Snapshot{}, []byte("ours\n")); !errors.Is(err, ErrChanged) {
		t.Errorf("got %v, want ErrChanged", err)
	}
}

func TestWritesSweepWhatACrashLeft(t *testing.T) {
	dir, list := harness.Project(t, "old\n")
	lock := mustAcquire(t, list)
	harness.Write(t, stagingFor(list)[0].newName(), "half of a longer cont")
	harness.Check(t, lock.Replace(mustRead(t, list), []byte("new\n")))
	harness.WantContent(t, list, "new\n")
	harness.WantOnly(t, dir, "TODO.md")

	harness.Write(t, stagingFor(list)[0].newName(), "half")
	harness.Check(t, lock.Delete(mustRead(t, list)))
	harness.WantOnly(t, dir)
}

func TestAReadOnlyFileIsRefusedEvenForRoot(t *testing.T) {
	_, list := harness.Project(t, "old\n")
	harness.Check(t, os.Chmod(list, 0o444))
	lock, old := mustAcquire(t, list), mustRead(t, list)
	for _, err := range []error{lock.Replace(old, []byte("new\n")), lock.Delete(old)} {
		if !errors.Is(err, ErrReadOnly) {
			t.Errorf("got %v, want ErrReadOnly", err)
		}
	}
	harness.WantContent(t, list, "old\n")
}
