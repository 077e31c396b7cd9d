package lsp

import (
	"fmt"
	"io/fs"
	"os"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"

	"ticklist/server/internal/service"
	"ticklist/server/internal/todo"
	"ticklist/shared"
)

const four = "- [ ] Fix login\n- [ ] Write docs\n- [ ] Update logo\n- [ ] Old idea\n"

func fourWith(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(four) }

// An act is something that an agent does.
type act func(*editor) (service.Result, error)

func done(keyword string) act {
	return func(e *editor) (service.Result, error) {
		return e.agent.ToggleAll(e.t.Context(), byAgent, []string{keyword}, new(true), "")
	}
}

func add(name string) act {
	return func(e *editor) (service.Result, error) {
		return e.agent.Add(e.t.Context(), byAgent, todo.Addition{Name: name})
	}
}

func revise(keyword string, revision todo.Revision) act {
	return func(e *editor) (service.Result, error) {
		return e.agent.UpdateAll(e.t.Context(), byAgent, []string{keyword}, revision)
	}
}

func remove(keyword string) act {
	return func(e *editor) (service.Result, error) {
		return e.agent.RemoveAll(e.t.Context(), byAgent, []string{keyword})
	}
}

func archive(e *editor) (service.Result, error) { return e.agent.ArchiveTo(e.t.Context(), byAgent, "") }

func TestTheCursorKeepsItsText(t *testing.T) {
	atDocs, bot := fourWith("docs", "docs|"), todo.Revision{Owner: new("bot")}
	for _, c := range []struct {
		name, start, keys string
		acts              []act
		want              string
	}{
		{"ticks above and below", atDocs, " for", []act{done("login"), done("logo")},
			fourWith("[ ] Fix", "[x] Fix", "docs", "docs for|", "[ ] Up", "[x] Up")},
		{"a tick on its line", atDocs, " 🎉", []act{done("docs")}, fourWith("[ ] Write docs", "[x] Write docs 🎉|")},
		{"its task moves up", atDocs, " for", []act{revise("docs", todo.Revision{Place: todo.Place{Before: "login"}})},
			"- [ ] Write docs for|\n- [ ] Fix login\n- [ ] Update logo\n- [ ] Old idea\n"},
		{"its task moves under another", atDocs, " for", []act{revise("docs", todo.Revision{Place: todo.Place{Parent: "idea"}})},
			"- [ ] Fix login\n- [ ] Update logo\n- [ ] Old idea\n  - [ ] Write docs for|\n"},
		{"its task is archived", atDocs, " for", []act{done("docs"), archive},
			"- [ ] Fix login\n- [ ] Update logo\n- [ ] Old idea\n\n## Done\n\n- [x] Write docs for|\n"},
		{"its note moves with one of two twins", "- [ ] Aa\n  see|\n- [ ] Bb\n  see it\n- [ ] Cc\n", " it",
			[]act{revise("Aa", todo.Revision{Place: todo.Place{Parent: "Cc"}})}, "- [ ] Bb\n  see it\n- [ ] Cc\n  - [ ] Aa\n    see it|\n"},
		{"the next task is removed", atDocs, "!", []act{remove("logo")}, fourWith("docs\n- [ ] Update logo", "docs!|")},
		{"an owner after a space", "- [ ] Delete|\n- [ ] Ship\n", " the ", []act{revise("Delete", bot)}, "- [ ] Delete the | @bot\n- [ ] Ship\n"},
		{"an owner named like the last word", "- [ ] Ask|", " bot", []act{revise("Ask", bot)}, "- [ ] Ask bot| @bot"},
		{"a tick before its first word", fourWith("Write", "|Write"), "", []act{done("docs")}, fourWith("[ ] Write", "[x] |Write")},
		{"its task is dropped", atDocs, " for", []act{revise("docs", todo.Revision{Status: "dropped"})}, fourWith("[ ] Write docs", "[x] ~~Write docs for|~~")},
		{"a field before it changes", "- [ ] Draw due:2027-01-01|\n", " a", []act{revise("Draw", todo.Revision{Due: new("2028-02-02")})},
			"- [ ] Draw due:2028-02-02 a|\n"},
		{"words are put before its own", atDocs, " a", []act{revise("docs", todo.Revision{Name: "Draft and Write docs a"})},
			fourWith("Write docs", "Draft and Write docs a|")},
		{"its section moves", "## A\n\n- [ ] Aa\n\n## B\n\n- [ ] Bb|\n", " b", []act{func(e *editor) (service.Result, error) {
			return e.agent.ReviseSection(e.t.Context(), byAgent, todo.SectionRevision{Section: "B", Before: "A"})
		}}, "## B\n\n- [ ] Bb b|\n\n## A\n\n- [ ] Aa\n"},
		{"a note on its task", atDocs, "!", []act{revise("docs", todo.Revision{Note: "Short"})}, fourWith("docs", "docs!|\n  Short")},
		{"a task after the last line", "- [ ] Old|", " idea", []act{add("Ship")}, "- [ ] Old idea|\n- [ ] Ship"},
		{"a task above an empty last line", "- [ ] Old|", "\n", []act{add("Ship")}, "- [ ] Old\n- [ ] Ship\n|"},
		{"a task after an indent", "- [ ] Old|\n", "\n  ", []act{add("Ship")}, "- [ ] Old\n  |\n- [ ] Ship\n"},
		{"a task after an indent that ends the file", "- [ ] Old\n|", "  ", []act{add("Ship")}, "- [ ] Old\n  |\n- [ ] Ship"},
		{"an indent whose task moves", atDocs, "\n  ", []act{revise("docs", todo.Revision{Place: todo.Place{Before: "login"}})},
			"- [ ] Write docs\n  |\n\n- [ ] Fix login\n- [ ] Update logo\n- [ ] Old idea\n"},
		{"a selection moves", fourWith("Write docs", "|Write docs|"), "", []act{revise("docs", todo.Revision{Owner: new("bot"), Place: todo.Place{Before: "login"}})},
			"- [ ] |Write docs| @bot\n- [ ] Fix login\n- [ ] Update logo\n- [ ] Old idea\n"},
		{"a selected line takes in no new one", "- [ ] Aa\n|- [ ] Bb\n|", "", []act{add("Ship")}, "- [ ] Aa\n|- [ ] Bb\n|- [ ] Ship\n"},
	} {
		for _, state := range []string{"unsaved", "saved", "saved with CRLF and a BOM"} {
			t.Run(c.name+", "+state, func(t *testing.T) {
				t.Parallel()
				start, keys, want, bom := c.start, c.keys, c.want, ""
				if strings.Contains(state, "CRLF") && strings.Contains(start, "\n") {
					crlf := strings.NewReplacer("\n", "\r\n").Replace
					start, keys, want, bom = crlf(start), crlf(keys), crlf(want), "\ufeff"
				}
				e := typing(newEditor(t, ""), bom+start)
				if e.keys(keys); state != "unsaved" {
					e.save()
				}
				for _, act := range c.acts {
					result, err := act(e)
					check(t, err)
					if state != "unsaved" {
						equal(t, "the file", e.disk()+result.Notice, bom+e.buffer())
					}
				}
				equal(t, "the text", read(e, e.marked), want)
				if dirty := read(e, func() bool { return e.dirty }); dirty != (state == "unsaved") {
					t.Errorf("the buffer is modified: %v", dirty)
				}
			})
		}
	}
}

func TestTextBeingTypedIsNotTakenAway(t *testing.T) {
	for name, c := range map[string]struct {
		keys string
		act  act
	}{
		"removed":                        {" for", remove("docs")},
		"renamed":                        {" for", revise("docs", todo.Revision{Name: "Draw maps"})},
		"renamed, with a word in common": {" id:w for", revise("docs", todo.Revision{Name: "Draw maps for"})},
		"its note replaced":              {"\n  See a", revise("docs", todo.Revision{Notes: new("Draw a map")})},
		"under its indent":               {"\n  ", remove("docs")},
		"with its own note":              {"\n  Half a", remove("docs")},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			e := typing(newEditor(t, ""), fourWith("docs", "docs|"))
			e.keys(c.keys)
			for range 2 {
				if _, err := c.act(e); err == nil || !strings.Contains(err.Error(), "is typing") {
					t.Errorf("got %v, want a refusal", err)
				}
				equal(t, "the text", read(e, e.marked), fourWith("docs", "docs"+c.keys+"|"))
				e.save()
			}
		})
	}
}

func TestAMoveBetweenListsIsWholeOrRefused(t *testing.T) {
	const other = "- [ ] Plan\n"
	moveTo := func(file string) act {
		return func(e *editor) (service.Result, error) {
			return e.agent.MoveTo(e.t.Context(), byAgent, []string{"logo", "docs"}, file, todo.Revision{})
		}
	}
	for name, c := range map[string]struct {
		first, refused act
	}{
		"to a list":         {done("login"), moveTo("web/TODO.md")},
		"to a list to come": {done("login"), moveTo("BACKLOG.md")},
		"to an archive": {done("docs"), func(e *editor) (service.Result, error) {
			return e.agent.ArchiveTo(e.t.Context(), byAgent, "DONE.md")
		}},
	} {
		for _, state := range []string{"unsaved", "saved"} {
			t.Run(name+", "+state, func(t *testing.T) {
				t.Parallel()
				e := typing(newEditor(t, "", "web/TODO.md", other), fourWith("docs", "docs|"))
				if e.keys(" for"); state == "saved" {
					e.save()
				}
				_, err := c.first(e)
				check(t, err)
				text, files := read(e, e.marked), e.files()
				stop := collectGarbage()
				if _, err := c.refused(e); err == nil || !strings.Contains(err.Error(), "is typing") {
					t.Errorf("got %v, want a refusal", err)
				}
				stop()
				equal(t, "the text", read(e, e.marked), text)
				equal(t, "the files", e.files(), files)

				// Neither half is left for an undo to find.
				_, err = e.agent.Undo(t.Context(), byAgent, "")
				check(t, err)
				equal(t, "the text after an undo", read(e, e.marked), fourWith("docs", "docs for|"))
			})
		}
	}
}

// collectGarbage goes on until it is stopped. With GODEBUG=clobberfree=1, a use of freed memory then shows.
func collectGarbage() (stop func()) {
	var stopped atomic.Bool
	go func() {
		for !stopped.Load() {
			runtime.GC()
		}
	}()
	return func() { stopped.Store(true) }
}

// files gives the name and content of each.
func (e *editor) files() (all string) {
	root := os.DirFS(e.root)
	check(e.t, fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			var data []byte
			data, err = fs.ReadFile(root, name)
			all += name + ":\n" + string(data)
		}
		return err
	}))
	return all
}

func TestABoxThatKeysHaveDamagedIsUnderlined(t *testing.T) {
	for _, line := range []string{
		" API|- [ ] Old idea", "API|- [ ] Old idea", "-API| [ ] Old idea", "- API|[ ] Old idea", "- [API| ] Old idea", "- [ API|] Old idea",
		"- [ ]API| Old idea", "- [ ] Logo|- [ ] Old idea",
	} {
		t.Run(line, func(t *testing.T) {
			t.Parallel()
			e := typing(newEditor(t, ""), fourWith("- [ ] Old idea", line))
			e.await("the line to be underlined", func() bool { return len(e.diagnostics) == 1 && e.diagnostics[0].Range.Start.Line == 3 })
		})
	}
}

func TestATaskAtTheCursorCanGoOnceNobodyTypesThere(t *testing.T) {
	t.Parallel()
	idle := typing(newEditor(t, ""), fourWith("docs", "docs|"))
	_, err := remove("docs")(idle)
	check(t, err)

	own := typing(newEditor(t, ""), fourWith("docs", "docs|"))
	own.keys("!")
	own.command("remove", shared.TaskParams{Target: own.target("Write docs!")})
	equal(t, "the list", idle.disk()+own.buffer(), strings.Repeat(fourWith("- [ ] Write docs\n", ""), 2))
}

func TestEnterLeavesAnOwnerWithItsTask(t *testing.T) {
	t.Parallel()
	e := typing(newEditor(t, ""), "- [ ] Delete|\n")
	e.keys(" the ")
	_, err := revise("Delete", todo.Revision{Owner: new("bot")})(e)
	check(t, err)
	for _, keys := range []string{"old logs", "\n", "- [ ] Ne"} {
		e.keys(keys)
	}
	e.awaitMarked("- [ ] Delete the old logs @bot\n- [ ] Ne|\n")
}

func TestEnterLeavesANoteThatCameInAPauseWithItsTask(t *testing.T) {
	t.Parallel()
	e := typing(newEditor(t, ""), "- [ ] Delete|\n")
	_, err := revise("Delete", todo.Revision{Note: "Short"})(e)
	check(t, err)
	for _, keys := range []string{" logs", "\n", "- [ ] Ne"} {
		e.keys(keys)
	}
	e.awaitMarked("- [ ] Delete logs\n  Short\n- [ ] Ne|\n")
}

func TestEnterLeavesANoteWithItsTask(t *testing.T) {
	t.Parallel()
	e := typing(newEditor(t, ""), "- [ ] Delete|\r\n- [ ] Ship\r\n")
	e.keys(" logs")
	for _, revision := range []todo.Revision{{Note: "Short"}, {Owner: new("bot")}} {
		_, err := revise("Delete", revision)(e)
		check(t, err)
	}
	e.keys("\r\n- [")
	e.awaitMarked("- [ ] Delete logs @bot\r\n  Short\r\n- [|\r\n- [ ] Ship\r\n")
}

func TestEnterLeavesAnOwnerWithItsTaskAfterAReload(t *testing.T) {
	t.Parallel()
	e := typing(newEditor(t, ""), "- [ ] Delete|\n- [ ] Ship\n")
	_, err := revise("Delete", todo.Revision{Owner: new("bot")})(e)
	check(t, err)
	e.write("TODO.md", "- [ ] Delete @bot\n- [x] Ship\n")
	e.revert()
	_, err = e.agent.Read(t.Context(), "")
	check(t, err)
	e.keys("\n- [")
	e.awaitMarked("- [ ] Delete @bot\n- [|\n- [x] Ship\n")
}

func TestEnterThatOvertakesAnEditLeavesAnOwnerWithItsTask(t *testing.T) {
	t.Parallel()
	e := typing(newEditor(t, ""), "- [ ] Delete|\n\n## Later\n\n- [ ] Ship\n")
	e.keys(" logs")
	_, err := revise("Delete", todo.Revision{Owner: new("bot")})(e)
	check(t, err)
	e.do(func() {
		e.refuse = func() {
			at := position(e.selection[0].Active)
			e.refuse = nil
			e.change([]textEdit{{textRange{at, at}, "\n- [ ] Next"}}, true)
		}
	})
	e.write("TODO.md", "- [ ] Delete\n\n## Later\n\n- [x] Ship\n")
	e.awaitMarked("- [ ] Delete logs @bot\n- [ ] Next|\n\n## Later\n\n- [x] Ship\n")
}

func TestASaveThatErasesAChangePastTheEditorIsMadeGood(t *testing.T) {
	t.Parallel()
	e := newEditor(t, four)
	kill := e.startProcess()
	e.open()
	e.typeAfter("docs", "!")
	kill()
	equal(t, "the notice", e.agentTicks("login").Notice, service.NoticeBypassed)
	e.do(e.writeOut)
	e.startProcess()
	e.awaitBuffer(fourWith("[ ] Fix", "[x] Fix", "docs", "docs!"))
}

func TestTheCursorIsPutBackAfterAReload(t *testing.T) {
	t.Parallel()
	e := typing(newEditor(t, ""), fourWith("docs", "docs|"))
	e.blur()
	e.agentTicks("login")
	e.agentTicks("logo")
	e.revert()
	e.awaitMarked(fourWith("[ ] Fix", "[x] Fix", "docs", "docs|", "[ ] Up", "[x] Up"))

	// The file is ahead again by the time that the first of two reloads is heard of.
	e.write("TODO.md", "- [ ] Old idea\n- [x] Write docs @ada\n- [ ] Ship\n")
	e.do(func() { e.become(four, false) })
	e.revert()
	e.awaitMarked("- [ ] Old idea\n- [x] Write docs| @ada\n- [ ] Ship\n")

	e.write("TODO.md", "- [ ] Old idea\n- [ ] Ship\n")
	e.revert()
	e.awaitMarked("- [ ] Old idea|\n- [ ] Ship\n")
}

func TestASavedListIsWrittenEvenIfAKeystrokeStopsTheEditorsSave(t *testing.T) {
	t.Parallel()
	e := typing(newEditor(t, ""), fourWith("docs", "docs|"))
	e.do(func() { e.intercept = func() { e.keys("!") } })
	equal(t, "the notice", e.agentAdds("Ship").Notice, "")
	equal(t, "the file", e.disk(), four+"- [ ] Ship\n")
	e.save()
	equal(t, "the file", e.disk(), fourWith("docs", "docs!")+"- [ ] Ship\n")
}

func TestASavedListIsWrittenOncePastADeadCompanion(t *testing.T) {
	for name, saves := range map[string]bool{"before the save": false, "after the save": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			e := newEditor(t, four)
			kill := e.startProcess()
			e.open()
			e.do(func() {
				e.selection, e.focused = make([]shared.Selection, 1), true
				e.reportCursor()
				e.intercept = func() {
					if saves {
						read(e, func() any { e.writeOut(); return nil })
					}
					kill()
				}
			})
			equal(t, "the notice", e.agentAdds("Ship").Notice, "")
			equal(t, "the file", e.disk(), four+"- [ ] Ship\n")
			e.start()
		})
	}
}

func TestMixedLineEndsSurviveAChangeToAnOpenList(t *testing.T) {
	t.Parallel()
	e := typing(newEditor(t, ""), "- [ ] Aa|\n- [ ] Bb\n")
	e.write("TODO.md", "- [ ] Aa\r\n- [ ] Bb\n")
	e.agentTicks("Bb")
	equal(t, "the file", e.disk(), "- [ ] Aa\r\n- [x] Bb\n")
}

func TestALabelTypedInFullIsNotSuggested(t *testing.T) {
	t.Parallel()
	e := opened(t, "- [ ] A id:api\n- [ ] B id:api-v2\n- [ ] C needs:ap\n")
	suggested := func(column int) (filters []string) {
		params := documentParams{TextDocument: read(e, e.document), Position: position{2, column}}
		for _, item := range ask[[]completionItem](e, "textDocument/completion", params) {
			filters = append(filters, item.Label+"="+item.FilterText)
		}
		return filters
	}
	equal(t, "the suggestions", fmt.Sprint(suggested(16)), "[api=ap api-v2=ap]")
	e.typeAfter("needs:ap", "i")
	equal(t, "the suggestions", fmt.Sprint(suggested(17)), "[]")
}
