package mdtext

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// ReadBox reads the box that starts a list item's content, and gives its length, which is 0 for none.
func ReadBox(content []byte) (inside rune, length int) {
	if len(content) < len("[ ]") || content[0] != '[' {
		return 0, 0
	}
	inside, size := utf8.DecodeRune(content[1:])
	rest, closed := bytes.CutPrefix(content[1+size:], []byte("]"))
	if !closed || !strings.ContainsRune(" x/X-~!?>✓√\u00a0", inside) {
		return 0, 0
	}
	if starred, ok := bytes.CutPrefix(bytes.TrimPrefix(rest, []byte(`\`)), []byte("*")); ok {
		rest = starred // Kiro's optional task, whose star Prettier escapes
	}
	if next, _ := utf8.DecodeRune(rest); len(rest) > 0 && !unicode.IsSpace(next) {
		return 0, 0
	}
	return inside, len(content) - len(rest)
}

// MarkerLength is the length of the bullet or number that starts text, or 0.
func MarkerLength(text []byte) int {
	const maxDigits = 9
	n := 0
	for n < len(text) && n < maxDigits && IsDigit(text[n]) {
		n++
	}
	ends := "-+*"
	if n > 0 {
		ends = ".)"
	}
	if n == len(text) || strings.IndexByte(ends, text[n]) < 0 {
		return 0
	}
	if n++; n < len(text) && !IsSpace(text[n]) {
		return 0
	}
	return n
}

// DedentAll takes the first line's indentation off every line, as a pasted outline needs.
func DedentAll(text []byte) []byte {
	start := SkipBlanks(text, 0, 0)
	margin := text[start : len(text)-len(bytes.TrimLeft(text[start:], " \t"))]
	var dedented []byte
	for line := range bytes.Lines(text) {
		dedented = append(dedented, bytes.TrimPrefix(line, margin)...)
	}
	return dedented
}

// EvenIndents nests each item under the last one that is indented less. Markdown alone would take two spaces
// under "1." for a sibling, and six under "-" for text.
func EvenIndents(text []byte) []byte {
	type openItem struct{ indent, content, newContent int }
	var open []openItem
	var even []byte
	var fence string
	var shift, fenceIndent int
	for line := range bytes.Lines(text) {
		content := bytes.TrimLeft(line, " \t")
		indent, marker := Width(string(line[:len(line)-len(content)])), MarkerLength(content)
		switch {
		case IsBlank(content, 0):
		case fence != "":
			if closing := string(bytes.TrimSpace(content)); strings.HasPrefix(closing, fence) && closing == fenceOf(closing) {
				fence = ""
			} else if indent > fenceIndent { // the rest of its indentation is the code's
				indent, content = fenceIndent, []byte(Dedent(string(line), 0, fenceIndent))
			}
		case marker > 0:
			for len(open) > 0 && indent < open[len(open)-1].indent+NestingStep {
				open = open[:len(open)-1]
			}
			if shift = -indent; len(open) > 0 {
				shift += open[len(open)-1].newContent
			}
			words := bytes.TrimLeft(content[marker:], " \t")
			open = append(open, openItem{indent, Width(string(line[:len(line)-len(words)])), indent + shift + marker + 1})
			content = slices.Concat(content[:marker], []byte(" "), words)
			line = slices.Concat(bytes.Repeat([]byte(" "), indent), content)
		default:
			shift, fence, fenceIndent = 0, fenceOf(string(content)), indent
			for _, item := range open {
				if item.indent < indent {
					shift = item.newContent - min(item.content, indent)
				}
			}
		}
		if shift != 0 && !IsBlank(content, 0) {
			line = append(bytes.Repeat([]byte(" "), max(indent+shift, 0)), content...)
		}
		even = append(even, line...)
	}
	return even
}
