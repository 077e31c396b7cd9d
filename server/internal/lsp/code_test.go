package lsp

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"ticklist/shared"
)

func TestALinkFindsItsCodeAgain(t *testing.T) {
	t.Parallel()
	const twin, wanted = "if err != nil {\n\treturn err\n}\n", "if err != nil {\n\tlog(\"a&amp;b\\n\")\n}\n"
	e := newEditor(t, plan)
	e.start()
	lines := shared.CodeLines{File: filepath.Join(e.root, "src", "a (1) 100%.go"), First: 4, Last: 6}
	e.command("add", shared.AddParams{Text: "Tidy", Code: &shared.CodeSelection{CodeLines: lines, Source: twin + wanted}})
	_, rows := e.draw(false)
	for source, want := range map[string]string{
		twin + wanted:        "4-6 false",
		twin + twin + wanted: "7-9 false",
		strings.NewReplacer("\t", "    ", "\n", "\r\n").Replace(wanted + twin): "1-3 false",
		twin + twin:                   "4-6 true",
		twin + "\n" + wanted + wanted: "5-7 true",
	} {
		place := ask[shared.CodePlace](e, "ticklist/code", shared.CodeParams{Link: *rows["Tidy"].Code, Source: source})
		equal(t, "the place in "+source, fmt.Sprintf("%s %d-%d %v", place.File, place.First, place.Last, place.Doubt != ""), lines.File+" "+want)
	}
}

func TestADraftHasTheNearestListAndACleanTitle(t *testing.T) {
	t.Parallel()
	e := newEditor(t, plan, "api/TODO.md", plan, "web/TODO.md", plan)
	e.start()
	for _, c := range []struct{ file, selected, want string }{
		{"web/src/a.ts", "  // TODO: cache it\n", "web/TODO.md cache it"},
		{"website/a.py", "x = 1  # FIXME(kim) - round it", "TODO.md round it"},
		{"api/a.c", "/*\n * Free this */", "api/TODO.md Free this"},
		{"a.html", "<!-- todo: alt text -->", "TODO.md alt text"},
		{"a.c", "#include <todo.h>", "TODO.md #include <todo.h>"},
	} {
		code := shared.CodeSelection{CodeLines: shared.CodeLines{File: filepath.Join(e.root, c.file)}, Selected: c.selected}
		draft := ask[shared.Draft](e, "ticklist/draft", shared.DraftParams{Code: &code})
		equal(t, "the draft", draft.Lists[0].Name+" "+draft.Title, c.want)
	}
}
