package todo

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"ticklist/server/internal/mdtext"
)

// The forms in which a file can keep tasks that are no list items. The last is named only where there is nothing else.
const (
	frontMatterForm = "in front matter"
	tableForm       = "as table rows"
	headingForm     = "as headings"
	boldForm        = "as bold steps without boxes"
	ballotForm      = "as Todo+ ☐ lines"
	proseForm       = `as "TODO:" in prose`
)

const formAdvice = `Ticklist works only on list items such as "- [ ] Fix login", so read and edit these in the file.`

var formOfLine = map[lineFaultKind]string{tableLine: tableForm, boldStepLine: boldForm, ballotLine: ballotForm, todoLine: proseForm}

// OtherForm is a sentence on the tasks that the file keeps in a form that is not edited, or else is empty.
// A reply that would call the list empty or finished says this instead.
func (d *Doc) OtherForm() string {
	form, line := d.otherFormShown()
	if form == "" {
		return ""
	}
	return fmt.Sprintf("This file keeps tasks %s, from line %d. %s", form, line, formAdvice)
}

func (d *Doc) otherFormShown() (form string, line int) {
	if form, line = d.otherForm(d.asides.get(d.readAsides)); form == proseForm && some(d.Tasks(), isWork) {
		return "", 0
	}
	return form, line
}

// otherForm gives the first form that the file shows, and its line.
func (d *Doc) otherForm(roles []role) (form string, line int) {
	if at := bytes.Index(d.src[:d.body], []byte("\ntodos:")); at >= 0 && !bytes.HasPrefix(d.src[at:], []byte("\ntodos: []")) {
		return frontMatterForm, mdtext.LineNumber(d.src, at+1)
	}
	for _, section := range d.Sections() {
		if section.heading().isTask && !section.isTitle() && !some(section.Tasks(), func(t Task) bool { return t.Boxed() && roles[t.index] == noRole }) {
			form, line = headingForm, section.Line()
			break
		}
	}
	for _, fault := range d.lineFaults {
		if own := formOfLine[fault.kind]; own != "" && (form == "" || own != proseForm && (form == proseForm || int(fault.line) < line)) {
			form, line = own, int(fault.line)
		}
	}
	return form, line
}

// namesTask reports whether a heading is itself a task, as "Task 3: Export", "T012 Export" and "[ ] Export" are.
func namesTask(title string) bool {
	title = strings.TrimLeft(title, "*")
	if _, length := mdtext.ReadBox([]byte(title)); length > 0 {
		return true
	}
	title = strings.ToLower(strings.TrimLeftFunc(title, mdtext.IsOrnament))
	return taskHeading.MatchString(title)
}

// taskHeading leaves out "T5 models".
var taskHeading = regexp.MustCompile(`^((task[ -]|step |t-|t0)\d|t[\d.]+[:：])`)

// formOfParagraph gives the first of a paragraph's lines that shows a form, if any does.
func formOfParagraph(lines [][]byte) (at int, kind lineFaultKind, ok bool) {
	for i, line := range lines {
		switch {
		case bytes.HasPrefix(line, []byte("☐")):
			return i, ballotLine, true
		case bytes.HasPrefix(line, []byte("**Step ")) && stepNumber(string(line)) != "":
			return i, boldStepLine, true
		case i > 0 && len(bytes.Trim(line, "|-: \t\r\n")) == 0 && bytes.Contains(line, []byte("|")):
			return i - 1, tableLine, holdsTasks(lines[i-1], lines[i+1:])
		case bytes.Contains(line, []byte("TODO:")) && !bytes.Contains(line, []byte("`")):
			return i, todoLine, true
		}
	}
	return 0, 0, false
}

// holdsTasks reports whether a table has boxes, or a status column of anything but codes such as 404.
func holdsTasks(header []byte, rows [][]byte) bool {
	cells := func(line []byte) []string { return strings.Split(strings.Trim(string(line), "| \t\r\n"), "|") }
	column := slices.IndexFunc(cells(header), func(cell string) bool { return slices.Contains([]string{"status", "state", "done"}, bareTitle(cell)) })
	return slices.ContainsFunc(rows, func(row []byte) bool {
		own := cells(row)
		return bytes.Contains(row, []byte("[ ]")) || column >= 0 && column < len(own) && !startsDigit(strings.Trim(own[column], " `*"))
	})
}
