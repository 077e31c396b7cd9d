package lsp

import (
	"strings"
	"testing"

	"ticklist/server/internal/buffer"
	"ticklist/server/internal/service"
	"ticklist/server/internal/todo"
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
	begun, added := make(chan error), make(chan error)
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
