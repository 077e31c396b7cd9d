//go:build slow

package todo

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// element is a node of the tree that cmark, CommonMark's reference parser, prints.
type element struct {
	XMLName  xml.Name
	Position string    `xml:"sourcepos,attr"`
	Text     string    `xml:",chardata"`
	Children []element `xml:",any"`
}

func (e element) line() int {
	digits, _, _ := strings.Cut(e.Position, ":")
	line, _ := strconv.Atoi(digits)
	return line
}

// firstWords is the text that starts on a list item's own line.
func (e element) firstWords() (words string) {
	if e.XMLName.Local != "item" || len(e.Children) == 0 {
		return ""
	}
	if first := e.Children[0]; first.line() == e.line() && slices.Contains([]string{"paragraph", "heading"}, first.XMLName.Local) {
		for _, inline := range first.Children {
			words += inline.Text
		}
	}
	return words
}

// reading is what cmark makes of a list.
type reading struct {
	tasks []parentage
	code  []string // the lines of its tasks' code blocks that are not blank
}

type parentage struct {
	line, parent int
	underNote    bool
}

var leadingBox = regexp.MustCompile(`^\[[ x/]\] `)

func (r *reading) add(e element, around parentage, underBox bool) {
	words := e.firstWords()
	switch boxed := leadingBox.MatchString(words); {
	case boxed || words != "" && !underBox:
		r.tasks = append(r.tasks, parentage{e.line(), around.parent, around.underNote})
		around, underBox = parentage{parent: e.line()}, underBox || boxed
	case words != "" && e.Children[0].XMLName.Local == "paragraph":
		around.underNote = true
	case e.XMLName.Local == "code_block" && around.parent > 0:
		for line := range strings.Lines(e.Text) {
			// cmark counts a fence's own indent in bytes, and so leaves spaces where that had a tab.
			if strings.TrimSpace(line) != "" {
				r.code = append(r.code, strings.TrimLeft(line, " "))
			}
		}
	}
	for _, child := range e.Children {
		r.add(child, around, underBox)
	}
}

// checkParents holds every task of a list to cmark's reading of it.
func checkParents(t tester, d *Doc) (theirs reading) {
	t.Helper()
	cmark := exec.Command("cmark", "--to", "xml", "--sourcepos")
	cmark.Stdin = bytes.NewReader(d.src)
	printed, err := cmark.Output()
	if err != nil {
		t.Fatalf("This test needs Debian's cmark: %v", err)
	}
	var root element
	if err := xml.Unmarshal(printed, &root); err != nil {
		t.Fatalf("%v", err)
	}
	theirs.add(root, parentage{}, false)
	var ours []parentage
	for task := range d.Tasks() {
		p := parentage{line: task.Line(), underNote: task.noteAround() != ""}
		if parent, ok := task.Parent(); ok {
			p.parent = parent.Line()
		}
		ours = append(ours, p)
	}
	if !slices.Equal(ours, theirs.tasks) {
		t.Fatalf("%q\n ours %+v\ncmark %+v", d.src, ours, theirs.tasks)
	}
	return theirs
}

// unevenList is indented as by several people with several editors.
func (choose chooser) unevenList() string {
	var text strings.Builder
	margin, indent := oneOf(choose, "", "", "", "", "> ", ">"), ""
	for i := range 2 + choose(9) {
		switch step := oneOf(choose, " ", "  ", "  ", "   ", "    ", "\t", "\t", " \t", "  \t"); choose(4) {
		case 0:
			indent = indent[:choose(len(indent)+1)]
		case 1, 2:
			if i > 0 && len(indent) < 6 {
				indent += step
			}
		}
		lines := []string{oneOf(choose, "-", "-", "*", "1.", "10)") + oneOf(choose, " ", " ", " ", "\t", "\t", "  ", " \t") +
			oneOf(choose, "[ ] ", "[ ] ", "[x] ", "") + fmt.Sprint("Task ", i)}
		if choose(4) == 0 {
			lines = oneOf(choose, []string{""}, []string{"A note."}, []string{"", "More."}, []string{"> Quoted."}, []string{"<details>", "</details>", ""},
				[]string{"```", "all:", "\tmake", "```"})
		}
		for _, line := range lines {
			text.WriteString(margin + indent + line + "\n")
		}
	}
	return text.String()
}

func TestEditsOfUnevenListsAgreeWithCommonMarkOnEveryParent(t *testing.T) {
	done := tally{}
	property(t, func(t *rapid.T, choose chooser) {
		d := parse(t, choose.unevenList())
		was := checkParents(t, d)
		for range 4 {
			s := choose.step(d)
			change, err := s.check(t, d)
			if done.count(s.kind(), err); err != nil {
				continue
			}
			now := checkParents(t, change.After)
			if slices.Sort(now.code); s.kind() == "move" && !slices.Equal(slices.Sorted(slices.Values(was.code)), now.code) {
				t.Fatalf("%s changed code\nbefore %q\n after %q", s.name, d.src, change.After.src)
			}
			d, was = change.After, now
		}
	})
	done.wantMostAccepted(t)
}
