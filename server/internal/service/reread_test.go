package service

import (
	"testing"
	"testing/synctest"
	"time"

	"ticklist/server/internal/workspace"
	"ticklist/server/test/harness"
)

func TestASaveInPlaceIsNotTakenForAnEmptyList(t *testing.T) {
	dir, path := harness.Project(t, "- [ ] Old\n")
	folders, err := workspace.New(workspace.Config{Roots: []string{dir}})
	harness.Check(t, err)
	list, err := folders.Resolve("")
	harness.Check(t, err)
	synctest.Test(t, func(t *testing.T) {
		s := New(folders)
		reads := func(want string) {
			t.Helper()
			snap, err := s.Peek(t.Context(), list)
			harness.Check(t, err)
			if got := string(snap.Doc.Source()); got != want {
				t.Errorf("read %q, want %q", got, want)
			}
		}
		reads("- [ ] Old\n")
		harness.Write(t, path, "")
		defer time.AfterFunc(100*time.Millisecond, func() { harness.Write(t, path, "- [ ] New\n") }).Stop()
		reads("- [ ] New\n")

		harness.Write(t, path, "")
		reads("")
		start := time.Now() // on the test's own clock
		if reads(""); time.Since(start) > 0 {
			t.Error("a list that stays empty was awaited again")
		}
	})
}
