package todo

import (
	"fmt"
	"strings"

	"ticklist/server/internal/mdtext"
)

// chooser gives a number below n: drawn by a property test, or read from a fuzzer's bytes.
type chooser func(n int) int

func oneOf[T any](choose chooser, options ...T) T { return options[choose(len(options))] }

func (choose chooser) words() string {
	return oneOf(choose, "Fix login", "Fix login", "Ship", "café ☕", "arr[x]", "~~Old~~", "Wait @al", "Base id:b", "Top needs:b", "T012 Step", "`- [ ] x`", "Sow 📅 2027-01-01")
}

// tidyList is a list that every Markdown reader reads alike.
func (choose chooser) tidyList(prefix string, depth int) []string {
	var lines []string
	bullet, loose := oneOf(choose, "-", "*", "+", "%d.", "%d)"), choose(5) == 0
	for n := range 1 + choose(3) {
		marker := strings.Replace(bullet, "%d", fmt.Sprint(n+1), 1) + " "
		inside := prefix + strings.Repeat(" ", len(marker))
		lines = append(lines, prefix+marker+oneOf(choose, "[ ] ", "[ ] ", "[x] ", "[/] ", "[-] ", "")+choose.words())
		for _, note := range oneOf(choose, nil, nil, nil, []string{"A note."}, []string{"", "More.", ""}, []string{"```", "- [ ] code", "```"}) {
			lines = append(lines, strings.TrimRight(inside+note, " "))
		}
		if depth < 2 && choose(3) == 0 {
			lines = append(lines, choose.tidyList(inside, depth+1)...)
		}
		if loose {
			lines = append(lines, strings.TrimRight(prefix, " "))
		}
	}
	return lines
}

func (choose chooser) tidyDocument() string {
	var lines []string
	for range choose(4) {
		lines = append(lines, oneOf(choose, "# Plan\n", "## Now", "## Done\n", "Notes\n-----\n", "Some prose.\n", "<!--\n- [ ] hidden\n-->\n"))
		lines = append(append(lines, choose.tidyList(oneOf(choose, "", "", "", "> "), 0)...), "")
	}
	return choose.saved(strings.Join(lines, "\n"))
}

// messyDocument has lines in any order, at any indentation.
func (choose chooser) messyDocument() string {
	var text strings.Builder
	for range choose(12) {
		text.WriteString(oneOf(choose, "", "", "", " ", "  ", "  ", "    ", "\t", "      ", "> ", ">"))
		if choose(3) > 0 {
			text.WriteString(oneOf(choose, "- ", "- ", "* ", "1. ", "10) ", "-\t", "-   ", "- - ") + oneOf(choose, "[ ] ", "[x] ", "[ ]* ", "", "[ ] **Step 2:** ") + choose.words())
		} else {
			text.WriteString(oneOf(choose, "", "", "", "text", "# Plan", "## Done", "---", "===", "```", "<!--", "-->", "%%", "<div>", "-", "- [ ]", "[a]: b", "| a |"))
		}
		text.WriteString(oneOf(choose, "\n", "\n", "\n", "\n", "  \n", "\r\n"))
	}
	return choose.saved(text.String())
}

func (choose chooser) saved(text string) string {
	if choose(4) == 0 {
		text = strings.ReplaceAll(strings.ReplaceAll(text, "\r", ""), "\n", "\r\n")
	}
	if choose(4) == 0 {
		text = strings.TrimRight(text, "\r\n")
	}
	return oneOf(choose, "", "", "", mdtext.BOM, "---\nkey: value\n---\n") + text
}

func (choose chooser) target(d *Doc) target {
	if d.Len() == 0 {
		return target{kind: "section"}
	}
	return target{oneOf(choose, "before", "after", "parent", "section"), choose(d.Len())}
}

func (choose chooser) step(d *Doc) step {
	name := oneOf(choose, "New", "Fix login", "two\nlines", "# Head", "- [ ] box", "```", "<!-- open", "---")
	note := oneOf(choose, "Why", hostileNote, "one\n\ntwo", "- a\n- b", "```\n- [ ] x\n```", "===", "    code")
	steps := []step{addStep(name, "", target{}), addStep(name, note, choose.target(d)), outlineStep(choose.target(d))}
	if d.Len() > 0 {
		i := choose(d.Len())
		steps = append(steps, statusStep(i, oneOf(choose, Open, Doing, Done)), removeStep(i), renameStep(i, name), ownerStep(i), noteStep(i, note), moveStep(i, choose.target(d)))
	}
	return oneOf(choose, steps...)
}
