package service

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ticklist/server/internal/todo"
	"ticklist/server/internal/workspace"
	"ticklist/server/test/harness"
)

var kim, lee = Request{Actor: Actor{"1", "kim"}}, Request{Actor: Actor{"2", "lee"}}

func open(t *testing.T, dir string) *Service {
	t.Helper()
	ws, err := workspace.New(workspace.Config{Roots: []string{dir}})
	harness.Check(t, err)
	return New(ws)
}

func emptyProject(t *testing.T) (s *Service, list string) {
	t.Helper()
	for _, name := range []string{"HOME", "XDG_STATE_HOME", "LOCALAPPDATA"} {
		t.Setenv(name, t.TempDir())
	}
	dir := t.TempDir()
	return open(t, dir), filepath.Join(dir, "TODO.md")
}

func add(t *testing.T, s *Service, req Request, name string) {
	t.Helper()
	_, err := s.Add(t.Context(), req, todo.Addition{Name: name})
	harness.Check(t, err)
}

func TestUndoTakesBackOwnChangesFirstAndSurvivesARestart(t *testing.T) {
	s, list := emptyProject(t)
	add(t, s, kim, "One")
	add(t, s, kim, "Two")
	add(t, s, lee, "Three")
	s = open(t, filepath.Dir(list))
	for _, want := range []struct{ summary, list string }{
		{`Undid: Added "Two"`, "- [ ] One\n- [ ] Three\n"},
		{`Undid: Added "One"`, "- [ ] Three\n"},
		{`Undid: Added "Three" (by lee)`, ""},
	} {
		result, err := s.Undo(t.Context(), kim)
		harness.Check(t, err)
		if got, _ := os.ReadFile(list); result.Summary != want.summary || string(got) != want.list {
			t.Fatalf("got %s and %q, want %+v", result.Summary, got, want)
		}
	}
	if _, err := s.Undo(t.Context(), kim); err == nil || !strings.Contains(err.Error(), "nothing to undo") {
		t.Errorf("one undo too many gave %v", err)
	}
}

func TestUndoOfTheFirstTaskRemovesTheFileThatItCreated(t *testing.T) {
	s, list := emptyProject(t)
	add(t, s, kim, "One")
	_, err := s.Undo(t.Context(), kim)
	harness.Check(t, err)
	if _, err := os.Stat(list); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the file is still there: %v", err)
	}
}

func TestUndoRefusesWhereItsLineWasEditedAndShowsWhatItWouldRestore(t *testing.T) {
	s, list := emptyProject(t)
	add(t, s, kim, "Old name")
	_, err := s.Update(t.Context(), kim, "old", todo.Revision{Name: "New name"})
	harness.Check(t, err)
	const byHand = "- [ ] A third name\n"
	harness.Check(t, os.WriteFile(list, []byte(byHand), 0o600))
	_, err = s.Undo(t.Context(), kim)
	if got, _ := os.ReadFile(list); err == nil || !strings.HasSuffix(err.Error(), "restored:\n    - [ ] Old name") || string(got) != byHand {
		t.Errorf("got %v and %q", err, got)
	}
}
