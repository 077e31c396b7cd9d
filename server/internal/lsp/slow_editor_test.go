package lsp

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"ticklist/server/internal/buffer"
	"ticklist/server/internal/service"
	"ticklist/server/internal/todo"
	"ticklist/shared"
)

// On a busy machine, keys, edits and saves cross on their way between the editor and its companion.

func TestAnEditorThatAnswersIsNeverGonePast(t *testing.T) {
	t.Parallel()
	e := typing(newEditor(t, ""), fourWith("docs", "docs|"))
	e.keys("!")
	e.do(func() { e.refuse = func() { e.become(e.text+"\n", true) } })
	if _, err := done("login")(e); err == nil || !strings.Contains(err.Error(), "is typing") {
		t.Errorf("got %v, want a refusal", err)
	}
	equal(t, "the file", e.disk(), four)
}

func TestAnEditThatAKeyOvertookIsNotWaitedFor(t *testing.T) {
	t.Parallel()
	e := typing(newEditor(t, ""), fourWith("docs", "docs|"))
	e.keys(" for")
	answer := make(chan struct{})
	defer close(answer)
	e.do(func() {
		e.refuse = func() {
			e.refuse = nil
			e.mu.Unlock()
			defer e.mu.Lock()
			e.keys("!")
			<-answer
		}
	})
	equal(t, "the notice", e.agentTicks("login").Notice, service.NoticeUnsaved)
	equal(t, "the text", e.buffer(), fourWith("[ ] Fix", "[x] Fix", "docs", "docs for!"))
}

func TestAChangeWaitsLongerForAnEditorThatHasTheKeyboard(t *testing.T) {
	t.Parallel()
	e := typing(newEditor(t, ""), fourWith("docs", "docs|"))
	e.keys("!")
	e.do(func() { e.intercept = func() { time.Sleep(buffer.Timeout + time.Second) } })
	equal(t, "the notice", e.agentTicks("login").Notice, service.NoticeUnsaved)
	equal(t, "the file", e.disk(), four)
}

func TestAnEditorThatIsBehindItsTypistIsNotGonePast(t *testing.T) {
	t.Parallel()
	e := typing(newEditor(t, ""), fourWith("docs", "docs|"))
	e.keys("!")
	asked, wake, ticked := make(chan struct{}), make(chan struct{}), fourWith("[ ] Fix", "[x] Fix")
	e.do(func() { e.intercept = func() { close(asked); <-wake } })
	e.write("TODO.md", ticked)
	<-asked
	e.keys("!")
	if _, err := done("docs")(e); err == nil || !strings.Contains(err.Error(), "is typing") {
		t.Errorf("got %v, want a refusal", err)
	}
	equal(t, "the file", e.disk(), ticked)
	close(wake)
	e.agentTicks("docs")
	equal(t, "the text", e.buffer(), fourWith("[ ] Fix", "[x] Fix", "[ ] Write docs", "[x] Write docs!!"))
}

func TestAReadOnlyEditorLeavesTheChangeToTheFile(t *testing.T) {
	t.Parallel()
	e := typing(newEditor(t, ""), fourWith("docs", "docs|"))
	e.do(func() { e.refuse = func() {} })
	equal(t, "the notice", e.agentTicks("login").Notice, "")
	equal(t, "the file", e.disk(), fourWith("[ ] Fix", "[x] Fix"))
}

// VS Code calls a document unmodified after any save, even if it has changed since that began.
func TestAChangeToTheFileJustAfterASaveTakesBackNoTyping(t *testing.T) {
	t.Parallel()
	e := typing(newEditor(t, ""), fourWith("docs", "docs|"))
	e.keys(" for")
	e.beginSave()
	e.keys(" the")
	e.write("TODO.md", fourWith("[ ] Fix", "[x] Fix", "docs", "docs for"))
	e.do(func() {
		e.reportDirty(false)
		e.notify("textDocument/didSave", documentParams{TextDocument: e.document()})
	})
	e.keys(" API")
	e.awaitMarked(fourWith("[ ] Fix", "[x] Fix", "docs", "docs for the API|"))
	equal(t, "the messages", read(e, func() string { return strings.Join(e.messages, "") }), "")
}

func TestAChangeDuringASaveIsStillRead(t *testing.T) {
	t.Parallel()
	e := opened(t, four)
	e.typeAfter("docs", "!")
	e.beginSave()
	e.agentAdds("Ship")
	e.write("TODO.md", fourWith("docs", "docs!"))
	e.do(func() {
		e.reportDirty(false)
		e.notify("textDocument/didSave", documentParams{TextDocument: e.document()})
	})
	equal(t, "the notice", e.agentTicks("Ship").Notice, service.NoticeUnsaved)
}

func TestNoChangeOvertakesOneThatWentPastASave(t *testing.T) {
	t.Parallel()
	e := typing(newEditor(t, ""), fourWith("docs", "docs|"))
	e.keys("!")
	e.beginSave()
	buffer.Unread(e.path()).WentPast([]byte(four), []byte(four+"- [ ] Ship\n"))
	ticked := make(chan error)
	go func() {
		_, err := done("Ship")(e)
		ticked <- err
	}()
	e.agentWaits(ticked)
	e.endSave()
	check(t, <-ticked)
	equal(t, "the text", e.buffer(), fourWith("docs", "docs!")+"- [x] Ship\n")
}

func TestAChangeToASavedListWaitsForASaveThatHasBegun(t *testing.T) {
	t.Parallel()
	e := typing(newEditor(t, ""), fourWith("docs", "docs|"))
	begun, added := make(chan struct{}), make(chan error)
	e.do(func() { e.intercept = func() { e.keys("!"); e.beginSave(); close(begun) } })
	go func() {
		result, err := e.agent.Add(t.Context(), byAgent, todo.Addition{Name: "Ship"})
		if result.Notice == service.NoticeUnsaved {
			t.Error("the change is called unsaved")
		}
		added <- err
	}()
	<-begun
	e.agentWaits(added)
	e.endSave()
	check(t, <-added)
	equal(t, "the file", e.disk(), fourWith("docs", "docs!")+"- [ ] Ship\n")
}

func TestAChangeThatIsSavedBeforeTheEditorAnswersIsCalledSaved(t *testing.T) {
	t.Parallel()
	e := typing(newEditor(t, ""), fourWith("docs", "docs|"))
	e.do(func() { e.intercept = func() { e.endSave(); e.beginSave(); e.endSave() } })
	result, err := e.agent.Add(t.Context(), byAgent, todo.Addition{Name: "Ship"})
	check(t, err)
	equal(t, "the notice", result.Notice, "")
	equal(t, "the file", e.disk(), fourWith("docs", "docs")+"- [ ] Ship\n")
}

// goPast writes the file as an agent does that has given up on the editor.
func (e *editor) goPast(text string) {
	before, later := e.disk(), time.Now().Add(time.Second)
	e.write("TODO.md", text)
	check(e.t, os.Chtimes(e.path(), later, later))
	buffer.Unread(e.path()).WentPast([]byte(before), []byte(text))
}

func TestASaveThatAChangeToTheFileStoppedIsFinished(t *testing.T) {
	const ship = "- [ ] Ship\n"
	for name, stop := range map[string]func(e *editor){
		"the change comes during the save": func(e *editor) { e.beginSave(); e.goPast(four + ship) },
		"the save is heard of too late":    func(e *editor) { e.goPast(four + ship); e.beginSave() },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			e := typing(newEditor(t, ""), fourWith("docs", "docs|"))
			e.keys("!")
			stop(e)
			e.await("the save", func() bool { return !e.dirty })
			equal(t, "the file", e.disk(), fourWith("docs", "docs!")+ship)

			e.keys("?")
			equal(t, "the notice for later typing", e.agentTicks("login").Notice, service.NoticeUnsaved)
		})
	}
}

func TestAMovePastTheEditorOfATaskBeingTypedIsNotCalledLeftOut(t *testing.T) {
	t.Parallel()
	const above, below = "- [ ] Aa\n", "- [ ] Bb\n- [ ] Cc\n- [x] Line13 says what comes next @bot\n  Other\n- [ ] Dd\n"
	e := newEditor(t, above+"- [ ] Line15  @bot\n  Note\n"+below)
	kill := e.startProcess()
	e.open()
	e.typeAfter("Line15 ", "says what comes next")
	e.typeAfter("Note\n", "- [ ] Line16 \n")
	kill()
	e.goPast(above + below + "- [x] Line15  @bot\n  Note\n")
	e.startProcess()
	e.save()
	equal(t, "the file", e.disk(), above+"- [ ] Line16 \n"+below+"- [x] Line15 says what comes next @bot\n  Note\n")
	if _, err := os.Stat(filepath.Join(e.options.Storage, shared.DroppedChanges)); err == nil {
		t.Error("something is said to be dropped")
	}
}

// agentWaits fails if an agent gets its reply in the time that the same change takes in another editor.
func (e *editor) agentWaits(reply <-chan error) {
	e.t.Helper()
	other := typing(newEditor(e.t, ""), fourWith("docs", "docs|"))
	other.agentTicks("login")
	select {
	case err := <-reply:
		e.t.Fatalf("the agent did not wait, and got %v", err)
	default:
	}
}
