package lsp

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"ticklist/server/internal/service"
	"ticklist/server/internal/todo"
)

const plan = "# Plan 🎉\n\n- [ ] 🐛 Fix login\n- [ ] Write docs\n"

var byAgent = service.Request{Actor: service.Actor{ID: "agent", Name: "agent"}}

func (e *editor) agentTicks(keyword string) service.Result {
	e.t.Helper()
	result, err := e.agent.ToggleAll(e.t.Context(), byAgent, []string{keyword}, new(true), "")
	check(e.t, err)
	return result
}

func (e *editor) agentAdds(name string) service.Result {
	e.t.Helper()
	result, err := e.agent.Add(e.t.Context(), byAgent, todo.Addition{Name: name})
	check(e.t, err)
	return result
}

func (e *editor) awaitBuffer(want string) {
	e.t.Helper()
	e.await(fmt.Sprintf("the buffer %q", want), func() bool { return e.text == want })
}

func TestAgentsWorkInTheUnsavedBuffer(t *testing.T) {
	for name, restyle := range map[string]func(string) string{
		"LF":   func(text string) string { return text },
		"CRLF": func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") },
		"BOM":  func(text string) string { return "\ufeff" + text },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			e := opened(t, restyle(plan))
			e.typeAfter("Write docs", strings.TrimPrefix(restyle("\n- [ ] 🎈 Typed"), "\ufeff"))

			equal(t, "the notice", e.agentTicks("typed").Notice, service.NoticeUnsaved)
			e.agentAdds("Ship")
			_, err := e.agent.UpdateAll(t.Context(), byAgent, []string{"login"}, todo.Revision{Owner: new("ada")})
			check(t, err)
			snap, err := e.agent.Read(t.Context(), "")
			check(t, err)
			equal(t, "what agents read", string(snap.Doc.Source()), e.buffer())
			equal(t, "the file before the save", e.disk(), restyle(plan))

			e.save()
			equal(t, "the file", e.disk(), restyle("# Plan 🎉\n\n- [ ] 🐛 Fix login @ada\n- [ ] Write docs\n- [x] 🎈 Typed\n- [ ] Ship\n"))
			equal(t, "the notice after the save", e.agentTicks("ship").Notice, "")
		})
	}
}

func TestUndoWorksAcrossASave(t *testing.T) {
	t.Parallel()
	e := opened(t, plan)
	e.typeAfter("docs", " now")
	e.agentAdds("Ship")
	e.agentTicks("login")
	undo := func() {
		_, err := e.agent.Undo(t.Context(), byAgent, "")
		check(t, err)
	}
	undo()
	e.save()
	undo()
	equal(t, "the file", e.disk(), strings.Replace(plan, "docs", "docs now", 1))
}

func TestAnEditorThatSpeaksOnlyStandardLSP(t *testing.T) {
	t.Parallel()
	e := newEditor(t, plan)
	e.options.ReportsUnsaved = false
	e.start()
	e.open()
	e.typeAfter("docs", "!")
	equal(t, "the notice", e.agentTicks("login").Notice, service.NoticeUnsaved)
	e.save()
	equal(t, "the notice after the save", e.agentTicks("docs").Notice, "")
}

func TestSwitchedOffTheSaveErasesATick(t *testing.T) {
	t.Parallel()
	e := newEditor(t, plan)
	e.options.Off = []string{string(shareUnsaved)}
	e.start()
	e.open()
	e.typeAfter("docs", "!")
	equal(t, "the notice", e.agentTicks("login").Notice, "")
	e.save()
	equal(t, "the file", e.disk(), strings.Replace(plan, "docs", "docs!", 1))
}

const bothSides = "# Plan 🎉\n\n- [x] 🐛 Fix login\n- [ ] Write docs!\n- [ ] Ship\n"

func TestTypingBeforeTheEditorHasReloaded(t *testing.T) {
	t.Parallel()
	e := opened(t, plan)
	e.agentTicks("login")
	e.agentAdds("Ship")
	e.typeAfter("docs", "!")
	e.save()
	equal(t, "the file", e.disk(), bothSides)
}

func TestAnotherToolWritesUnderTheBuffer(t *testing.T) {
	t.Parallel()
	e := opened(t, plan)
	e.typeAfter("docs", "!")
	e.write("TODO.md", strings.Replace(bothSides, "!", "", 1))
	e.awaitBuffer(bothSides)
	// The file goes back to a text that the buffer once had, and that is no save.
	e.write("TODO.md", plan)
	e.awaitBuffer(strings.Replace(plan, "docs", "docs!", 1))
}

func TestItsOwnSaveIsNotMergedBack(t *testing.T) {
	t.Parallel()
	e := opened(t, plan)
	e.typeAfter("docs\n", "- [ ] Buy mi\n")
	saved := e.buffer()
	e.typeAfter("Buy mi", "lk")
	e.write("TODO.md", saved)
	e.agentTicks("login")
	equal(t, "the buffer", e.buffer(), "# Plan 🎉\n\n- [x] 🐛 Fix login\n- [ ] Write docs\n- [ ] Buy milk\n")
}

func TestChangesPastADeadCompanionArriveOnce(t *testing.T) {
	t.Parallel()
	e := newEditor(t, plan)
	kill := e.startProcess()
	e.open()
	e.typeAfter("docs", "!")
	kill()
	equal(t, "the notice", e.agentTicks("login").Notice, service.NoticeBypassed)
	e.agentAdds("Ship")

	kill = e.startProcess()
	e.awaitBuffer(bothSides)
	kill()
	e.start()
	e.save()
	equal(t, "the file", e.disk(), bothSides)
}

func TestAnEditOfUnknownFateArrivesOnce(t *testing.T) {
	t.Parallel()
	e := newEditor(t, plan)
	kill := e.startProcess()
	e.open()
	e.typeAfter("docs", "!")
	e.do(func() { e.intercept = kill })
	equal(t, "the notice", e.agentAdds("Ship").Notice, service.NoticeBypassed)
	e.agentTicks("login")

	e.start()
	e.save()
	equal(t, "the file", e.disk(), bothSides)
}

func TestAnUnansweredEditThatWasSavedIsNotMadeAgain(t *testing.T) {
	t.Parallel()
	e := newEditor(t, plan)
	kill := e.startProcess()
	e.open()
	e.typeAfter("docs", "!")
	e.do(func() {
		e.intercept = func() {
			read(e, func() any { e.writeOut(); return nil })
			kill()
		}
	})
	result, err := revise("login", todo.Revision{Note: "Soon"})(e)
	check(t, err)
	equal(t, "the file", e.disk()+result.Notice, strings.NewReplacer("login", "login\n  Soon", "docs", "docs!").Replace(plan))
	e.start()
}

func TestARefusalSaysThatAnUnansweredEditMayHaveLanded(t *testing.T) {
	t.Parallel()
	e := newEditor(t, plan)
	kill := e.startProcess()
	e.open()
	e.typeAfter("docs\n", "- [ ] Typed\n")
	e.do(func() { e.intercept = kill })
	for _, sent := range []bool{true, false} {
		if _, err := remove("Typed")(e); err == nil || strings.Contains(err.Error(), "may still make") != sent {
			t.Errorf("where the change was sent (%v), got %v", sent, err)
		}
	}
	e.start()
}

func TestChangesPastAHungEditorArriveOnce(t *testing.T) {
	t.Parallel()
	e := opened(t, plan)
	e.typeAfter("docs", "!")
	wake := make(chan struct{})
	e.do(func() { e.intercept = func() { <-wake } })
	equal(t, "the notice", e.agentAdds("Ship").Notice, service.NoticeBypassed)
	equal(t, "the notice", e.agentTicks("login").Notice, service.NoticeBypassed)

	close(wake)
	e.awaitBuffer(bothSides)
	e.save()
	equal(t, "the file", e.disk(), bothSides)
}

func TestNothingIsLostWhileTypingGoesOn(t *testing.T) {
	t.Parallel()
	const writers, each = 5, 10
	e := newEditor(t, plan)
	kill := e.startProcess()
	e.open()
	typed := "docs:"
	e.typeAfter("docs", ":")

	added := make(chan struct{}, writers*each)
	var writing sync.WaitGroup
	for writer := range writers {
		writing.Go(func() {
			agent := newService(e.root)
			for n := range each {
				if _, err := agent.Add(t.Context(), byAgent, todo.Addition{Name: fmt.Sprintf("Task %d", writer*each+n)}); err != nil {
					t.Error(err)
				}
				added <- struct{}{}
			}
		})
	}
	for n := range writers * each {
		<-added
		for _, key := range []string{"é", "🎉", " "} {
			e.typeAfter(typed, key)
			typed += key
		}
		if n%15 == 10 {
			kill()
			kill = e.startProcess()
		}
	}
	writing.Wait()
	e.save()

	saved := e.disk()
	for n := range writers * each {
		if count := strings.Count(saved, fmt.Sprintf("- [ ] Task %d\n", n)); count != 1 {
			t.Errorf("task %d is there %d times", n, count)
		}
	}
	if !strings.Contains(saved, typed+"\n") || strings.Count(saved, "\n") != strings.Count(plan, "\n")+writers*each {
		t.Errorf("the file is\n%s", saved)
	}
}

func TestDiscardedChangesAreOfferedAgain(t *testing.T) {
	for name, discard := range map[string]func(e *editor, stop func()){
		"revert":           func(e *editor, _ func()) { e.revert() },
		"revert and close": func(e *editor, _ func()) { e.revert(); e.close() },
		"close":            func(e *editor, _ func()) { e.close() },
		"with no companion": func(e *editor, stop func()) {
			stop()
			e.revert()
			e.start()
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			e := newEditor(t, plan)
			e.accept = true
			stop := e.start()
			e.open()
			e.typeAfter("docs\n", "- [ ] Typed\n")
			e.agentTicks("login")
			e.agentTicks("typed")
			e.agentAdds("Ship")

			discard(e, stop)
			e.await("the offer and its outcome", func() bool { return len(e.messages) == 2 })
			equal(t, "the file", e.disk(), strings.Replace(bothSides, "!", "", 1))
			if offer := e.messages[0]; !strings.Contains(offer, "Fix login") || !strings.Contains(offer, "Ship") {
				t.Errorf("the offer is %q", offer)
			}
			if outcome := e.messages[1]; !strings.Contains(outcome, "Not applied again") || !strings.Contains(outcome, "Typed") {
				t.Errorf("the outcome is %q", outcome)
			}
		})
	}
}

func TestReopenedUnsavedTextIsNotTakenAsDiscarded(t *testing.T) {
	t.Parallel()
	e, closedLater := opened(t, plan), opened(t, plan)
	for _, each := range []*editor{e, closedLater} {
		each.typeAfter("docs", "!")
		each.agentAdds("Ship")
	}
	e.do(func() {
		reopened := e.document()
		reopened.Text = e.text
		e.notify("textDocument/didClose", documentParams{TextDocument: e.document()})
		e.notify("textDocument/didOpen", documentParams{TextDocument: reopened})
	})
	closedLater.close()
	closedLater.awaitMessage("Ship") // By now the first would have been given up too.
	e.do(func() { e.reportDirty(true) })
	equal(t, "the messages", read(e, func() string { return fmt.Sprint(e.messages) }), "[]")

	e.revert()
	e.awaitMessage("Ship")
}

func TestSavedChangesAreNotOfferedAgain(t *testing.T) {
	t.Parallel()
	e := opened(t, plan)
	e.typeAfter("docs", "!")
	e.agentTicks("login")
	e.save()
	e.typeAfter("docs", "?")
	e.agentAdds("Ship")
	e.revert()
	e.await("the offer", func() bool { return len(e.messages) > 0 })
	if offer := e.messages[0]; strings.Contains(offer, "Fix login") || !strings.Contains(offer, "Ship") {
		t.Errorf("the offer is %q", offer)
	}
}
