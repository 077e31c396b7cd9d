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
		result, err := s.Undo(t.Context(), kim, "")
		harness.Check(t, err)
		if got, _ := os.ReadFile(list); result.Summary != want.summary || string(got) != want.list {
			t.Fatalf("got %s and %q, want %+v", result.Summary, got, want)
		}
	}
	if _, err := s.Undo(t.Context(), kim, ""); err == nil || !strings.Contains(err.Error(), "nothing to undo") {
		t.Errorf("one undo too many gave %v", err)
	}
}

func TestUndoOfTheFirstTaskRemovesTheFileThatItCreated(t *testing.T) {
	s, list := emptyProject(t)
	add(t, s, kim, "One")
	_, err := s.Undo(t.Context(), kim, "")
	harness.Check(t, err)
	if _, err := os.Stat(list); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the file is still there: %v", err)
	}
}

func TestUndoRefusesWhereItsLineWasEditedAndShowsWhatItWouldRestore(t *testing.T) {
	s, list := emptyProject(t)
	add(t, s, kim, "Old name")
	_, err := s.UpdateAll(t.Context(), kim, []string{"old"}, todo.Revision{Name: "New name"})
	harness.Check(t, err)
	const byHand = "- [ ] A third name\n"
	harness.Check(t, os.WriteFile(list, []byte(byHand), 0o600))
	_, err = s.Undo(t.Context(), kim, "")
	if got, _ := os.ReadFile(list); err == nil || !strings.HasSuffix(err.Error(), "restored:\n    - [ ] Old name") || string(got) != byHand {
		t.Errorf("got %v and %q", err, got)
	}
}

// project is a list with some content, and a check of what it holds.
func project(t *testing.T, content string) (s *Service, list string, want func(string)) {
	t.Helper()
	s, list = emptyProject(t)
	harness.Write(t, list, content)
	return s, list, func(want string) {
		t.Helper()
		if got := harness.Read(t, list); got != want {
			t.Fatalf("the list is %q, not %q", got, want)
		}
	}
}

func succeeds(t *testing.T) func(Result, error) Result {
	return func(result Result, err error) Result {
		t.Helper()
		harness.Check(t, err)
		return result
	}
}

func TestARefusedUndoNamesTheChangeBeforeIt(t *testing.T) {
	s, list, want := project(t, "- [ ] Alpha\n- [ ] Eps\n")
	ok := succeeds(t)
	alpha := ok(s.ToggleAll(t.Context(), kim, []string{"alpha"}, nil, ""))
	ok(s.ToggleAll(t.Context(), kim, []string{"eps"}, nil, ""))
	harness.Write(t, list, "- [x] Alpha\n- [x] Zeta\n")
	if _, err := s.Undo(t.Context(), kim, ""); err == nil || !strings.Contains(err.Error(), alpha.ID+` (Ticked "Alpha")`) {
		t.Fatalf("got %v", err)
	}
	ok(s.Undo(t.Context(), kim, alpha.ID))
	want("- [ ] Alpha\n- [x] Zeta\n")
}

func TestAnUndoByIDTakesBackThatChangeOnce(t *testing.T) {
	s, _, want := project(t, "- [ ] Aa\n- [ ] Bb\n")
	ok := succeeds(t)
	ok(s.ToggleAll(t.Context(), kim, []string{"aa"}, nil, ""))
	removal := ok(s.RemoveAll(t.Context(), kim, []string{"bb"}))
	undo := ok(s.Undo(t.Context(), lee, ""))
	if again := ok(s.Undo(t.Context(), kim, removal.ID)); again.Changed || again.Summary != `Already undone: Removed "Bb"` {
		t.Errorf("got %q", again.Summary)
	}
	want("- [x] Aa\n- [ ] Bb\n")
	ok(s.Undo(t.Context(), lee, undo.ID))
	want("- [x] Aa\n")
	ok(s.Undo(t.Context(), kim, ""))
	want("- [x] Aa\n- [ ] Bb\n")
	if _, err := s.Undo(t.Context(), kim, removal.ID[:4]); err == nil {
		t.Error("a part of an id was taken for it")
	}
}

func TestAnUndoOfWhatGitRestoredWritesNothingAndIsPassed(t *testing.T) {
	s, list, want := project(t, "- [ ] Alpha\n- [ ] Beta\n")
	ok := succeeds(t)
	ok(s.ToggleAll(t.Context(), kim, []string{"alpha"}, nil, ""))
	ok(s.RemoveAll(t.Context(), kim, []string{"beta"}))
	harness.Write(t, list, "- [x] Alpha\n- [ ] Beta\n")
	if ok(s.Undo(t.Context(), kim, "")).Changed {
		t.Error("the list changed")
	}
	ok(s.Undo(t.Context(), kim, ""))
	want("- [ ] Alpha\n- [ ] Beta\n")
}

func TestNeighboursComeBackInTheirOrderWhicheverIsFirst(t *testing.T) {
	const four = "- [ ] Aa\n- [ ] Bb\n- [ ] Cc\n- [ ] Dd\n"
	s, _, want := project(t, four)
	ok := succeeds(t)
	for _, pair := range [][2]string{{"bb", "cc"}, {"cc", "bb"}} {
		older, newer := ok(s.RemoveAll(t.Context(), kim, []string{pair[0]})), ok(s.RemoveAll(t.Context(), kim, []string{pair[1]}))
		ok(s.Undo(t.Context(), kim, older.ID))
		ok(s.Undo(t.Context(), kim, newer.ID))
		want(four)
	}
}

func TestARemovedTasksIDDoesNotNameTheTaskThatMentionsIt(t *testing.T) {
	const mention = "- [ ] Follow up on vkcqktf\n"
	s, _, want := project(t, "- [ ] Fix login\n"+mention)
	succeeds(t)(s.RemoveAll(t.Context(), kim, []string{"vkcqktf"}))
	if _, err := s.RemoveAll(t.Context(), kim, []string{"vkcqktf"}); err == nil {
		t.Error("the repeated call was not refused")
	}
	want(mention)
}
