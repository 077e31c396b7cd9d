package lsp

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ticklist/server/internal/todo"
	"ticklist/shared"
)

// What cannot be carried over into the person's text is told, and kept.

func (e *editor) awaitMessage(parts ...string) {
	e.t.Helper()
	e.await(fmt.Sprintf("a message with %q", parts), func() bool {
		all := strings.Join(e.messages, "\n")
		for _, part := range parts {
			if !strings.Contains(all, part) {
				return false
			}
		}
		return true
	})
}

func (e *editor) awaitDisk(want string) {
	e.t.Helper()
	e.await("the file\n"+want, func() bool { return e.disk() == want })
}

func (e *editor) keeps(lines string) {
	e.t.Helper()
	kept, err := os.ReadFile(filepath.Join(e.options.Storage, shared.DroppedChanges))
	if err != nil || !strings.Contains(string(kept), lines) {
		e.t.Errorf("the dropped changes lack %q (%v):\n%s", lines, err, kept)
	}
}

func TestAnotherBranchUnderUnsavedText(t *testing.T) {
	const list = "- [ ] Write docs\n- [ ] Add search\n"
	ticked := func(t *testing.T) *editor {
		t.Parallel()
		e := opened(t, list)
		e.typeAfter("docs", "!")
		e.agentTicks("search")
		return e
	}
	t.Run("another task in its place", func(t *testing.T) {
		e := ticked(t)
		e.write("TODO.md", "- [ ] Write docs\n- [ ] Drop tables\n")
		e.save()
		if saved := e.disk(); !strings.Contains(saved, "[ ] Drop tables\n") || !strings.Contains(saved, "[x] Add search\n") {
			t.Errorf("the file is\n%s", saved)
		}
		e.awaitMessage("changed on disk", "Add search")
		e.keeps("-- [ ] Add search\n")
	})
	t.Run("without the task, and back", func(t *testing.T) {
		e := ticked(t)
		e.write("TODO.md", "- [ ] Write docs\n")
		e.awaitMessage("Add search")
		e.write("TODO.md", list)
		e.save()
		equal(t, "the file", e.disk(), "- [ ] Write docs!\n- [x] Add search\n")
	})
	t.Run("both tasks moved", func(t *testing.T) {
		e := ticked(t)
		e.write("TODO.md", "## Later\n\n- [ ] Add search\n- [ ] Write docs\n")
		e.save()
		equal(t, "the file", e.disk(), "## Later\n\n- [x] Add search\n- [ ] Write docs!\n")
	})
	t.Run("namesakes", func(t *testing.T) {
		t.Parallel()
		e := opened(t, "## A\n\n## B\n")
		e.typeAfter("## A\n", "- [ ] Test\n")
		e.write("TODO.md", "## A\n\n## B\n- [x] Test\n")
		e.save()
		equal(t, "the file", e.disk(), "## A\n- [ ] Test\n\n## B\n- [x] Test\n")
	})
}

func TestTheEditorsUndoErasesNothingUnsaid(t *testing.T) {
	ticked := fourWith("[ ] Fix", "[x] Fix")
	for name, arrive := range map[string]func(e *editor){
		"an agent's change to unsaved text": func(e *editor) { e.agentTicks("login") },
		"an agent's change to a saved list": func(e *editor) { e.save(); e.agentTicks("login") },
		"the file under unsaved text": func(e *editor) {
			e.write("TODO.md", ticked)
			e.await("the tick", func() bool { return strings.Contains(e.text, "[x]") })
		},
		"a reload": func(e *editor) {
			e.save()
			e.write("TODO.md", strings.Replace(ticked, "docs", "docs!", 1))
			e.revert()
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			e := newEditor(t, "")
			e.accept = true
			typing(e, fourWith("docs", "docs|")).keys("!")
			arrive(e)
			e.undoTo(fourWith("docs", "docs!"))
			e.awaitMessage("Undo in TODO.md")
			e.keeps("+- [x] Fix login\n")
			e.awaitBuffer(strings.Replace(ticked, "docs", "docs!", 1))
		})
	}
}

func TestAChangeThatIsBackIsNotAppliedTwice(t *testing.T) {
	t.Parallel()
	e := newEditor(t, four)
	e.unanswered = true
	stop := e.start()
	e.open()
	e.typeAfter("docs", "!")
	typed := e.buffer()
	e.agentAdds("Ship")
	both := e.buffer()
	e.undoTo(typed)
	e.undoTo(four)
	e.awaitMessage("Ship")
	e.undoTo(typed)
	e.undoTo(both)

	// The next companion makes the same offer, and this time it is taken.
	stop()
	e.do(func() { e.unanswered, e.accept = false, true })
	e.start()
	e.await("the answer", func() bool {
		offers, _ := filepath.Glob(filepath.Join(e.options.Storage, "*.offer"))
		return len(offers) == 0
	})
	e.agentTicks("login") // waits for the lock, if that answer still has it
	e.save()
	equal(t, "the file", e.disk(), strings.Replace(both, "[ ]", "[x]", 1))
	equal(t, "the offers", read(e, func() string { return fmt.Sprint(len(e.messages)) }), "2")
}

func TestAChangeToDiscardedWordsStaysWithinReach(t *testing.T) {
	t.Parallel()
	e := newEditor(t, four)
	e.accept = true
	e.start()
	e.open()
	e.do(func() { e.become(fourWith("Write docs", "Draw maps"), true) })
	_, err := revise("maps", todo.Revision{Note: "See the atlas"})(e)
	check(t, err)
	e.agentAdds("Ship")
	e.revert()
	e.awaitMessage("Not applied again", "Draw maps")
	e.awaitDisk(four + "- [ ] Ship\n")
	e.keeps("+  See the atlas\n")
}
