package todo

import (
	"bytes"
	"slices"
	"strings"
)

func readOutline(outline string) (shapes []shape, heading string, err error) {
	d, err := Parse(evenIndents(dedentAll([]byte(strings.TrimPrefix(outline, bom)))))
	if err != nil {
		return nil, "", err
	}
	covered := 0
	if len(d.headings) > 0 && skipBlanks(d.src, covered, 0) == d.headings[0].offset() {
		heading, covered = d.Sections()[0].Title(), d.headings[0].end()
	}
	for t := range d.Tasks() {
		if t.Depth() == 0 {
			if skipBlanks(d.src, covered, 0) < t.start() {
				break
			}
			covered = t.end()
		}
		added, err := t.asNew()
		if err != nil {
			return nil, "", err
		}
		shapes = append(shapes, added)
	}
	if stray := skipBlanks(d.src, covered, 0); stray < len(d.src) {
		return nil, "", Refuse(`Line %d (%q) is not in a list item. Start each task with "- ", indent its notes, and add each section in a call of its own.`,
			lineNumber(d.src, stray), Excerpt(string(d.src[stray:lineEnd(d.src, stray)])))
	}
	if len(shapes) == 0 {
		return nil, "", Refuse(`There is no task. Start each one with "- ".`)
	}
	return shapes, heading, nil
}

// asNew is how a task of an outline is to be added: with a box, whether it has one or not.
func (t Task) asNew() (shape, error) {
	added := t.shape()
	if t.Status() == Other {
		return added, Refuse("Line %d has the mark %s. Use [ ], [/] or [x].", t.Line(), added.mark.box())
	}
	added.mark = markFor(t.Status())
	var err error
	if added.text, err = cleanName(added.text); err == nil {
		added.notes, err = cleanNote(added.notes)
	}
	return added, err
}

// dedentAll takes the first line's indentation off every line, as a pasted outline needs.
func dedentAll(text []byte) []byte {
	start := skipBlanks(text, 0, 0)
	margin := text[start : len(text)-len(bytes.TrimLeft(text[start:], " \t"))]
	var dedented []byte
	for line := range bytes.Lines(text) {
		dedented = append(dedented, bytes.TrimPrefix(line, margin)...)
	}
	return dedented
}

// evenIndents nests each item under the last one that is indented less. Markdown alone would take two spaces
// under "1." for a sibling, and six under "-" for text.
func evenIndents(text []byte) []byte {
	type openItem struct{ indent, content, newContent int }
	var open []openItem
	var even []byte
	var fence string
	var shift int
	for line := range bytes.Lines(text) {
		content := bytes.TrimLeft(line, " \t")
		indent, marker := width(string(line[:len(line)-len(content)])), markerLength(content)
		switch {
		case isBlank(content, 0):
		case fence != "":
			if closing := string(bytes.TrimSpace(content)); strings.HasPrefix(closing, fence) && closing == fenceOf(closing) {
				fence = ""
			}
		case marker > 0:
			for len(open) > 0 && indent < open[len(open)-1].indent+nestingStep {
				open = open[:len(open)-1]
			}
			if shift = -indent; len(open) > 0 {
				shift += open[len(open)-1].newContent
			}
			words := bytes.TrimLeft(content[marker:], " \t")
			open = append(open, openItem{indent, width(string(line[:len(line)-len(words)])), indent + shift + marker + 1})
			content = slices.Concat(content[:marker], []byte(" "), words)
			line = slices.Concat(bytes.Repeat([]byte(" "), indent), content)
		default:
			shift, fence = 0, fenceOf(string(content))
			for _, item := range open {
				if item.indent < indent {
					shift = item.newContent - min(item.content, indent)
				}
			}
		}
		if shift != 0 && !isBlank(content, 0) {
			line = append(bytes.Repeat([]byte(" "), max(indent+shift, 0)), content...)
		}
		even = append(even, line...)
	}
	return even
}
