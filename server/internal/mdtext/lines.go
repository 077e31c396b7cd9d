// Package mdtext is Markdown as text: lines, blocks, escapes and byte edits. It knows no task and no file.
package mdtext

import (
	"bytes"
	"strings"
)

const (
	TabStop = 4
	// nestingStep is the least further indent by which an author means a subtask.
	NestingStep = 2
)

func LineStart(src []byte, offset int) int {
	if above := bytes.LastIndexByte(src[:offset], '\n'); above >= 0 {
		return above + 1
	}
	return BOMLength(src[:offset])
}

// LineEnd is the offset just past the line that holds offset, line break included.
func LineEnd(src []byte, offset int) int {
	if i := bytes.IndexByte(src[offset:], '\n'); i >= 0 {
		return offset + i + 1
	}
	return len(src)
}

func LineNumber(src []byte, offset int) int { return 1 + CountLines(src[:offset]) }

func CountLines(text []byte) int { return bytes.Count(text, []byte{'\n'}) }

// IsBlank reports whether a line holds nothing but the marks of the block quotes around it.
func IsBlank(line []byte, quotes int) bool {
	for _, c := range line {
		switch {
		case c == '>' && quotes > 0:
			quotes--
		case c != ' ' && c != '\t' && c != '\r' && c != '\n':
			return false
		}
	}
	return true
}

// SkipBlanksBack moves a line start up over blank lines, no further than floor.
func SkipBlanksBack(src []byte, offset, floor, quotes int) int {
	for offset > floor {
		above := max(LineStart(src, offset-1), floor)
		if !IsBlank(src[above:offset], quotes) {
			break
		}
		offset = above
	}
	return offset
}

// SkipBlanks moves a line start down over blank lines.
func SkipBlanks(src []byte, offset, quotes int) int {
	for offset < len(src) {
		below := LineEnd(src, offset)
		if !IsBlank(src[offset:below], quotes) {
			break
		}
		offset = below
	}
	return offset
}

func TrimEOL(line []byte) []byte {
	return bytes.TrimSuffix(bytes.TrimSuffix(line, []byte("\n")), []byte("\r"))
}

func SplitLines(text []byte) []string {
	var lines []string
	for line := range bytes.Lines(text) {
		lines = append(lines, string(TrimEOL(line)))
	}
	return lines
}

// Width is the column at which text that starts a line ends.
func Width(text string) int {
	column := 0
	for i := range len(text) {
		column = advance(column, text[i])
	}
	return column
}

func advance(column int, c byte) int {
	if c == '\t' {
		return column + TabStop - column%TabStop
	}
	return column + 1
}

// Dedent takes quote marks and indentation off a line, up to a column.
func Dedent(line string, quotes, column int) string {
	at, i := 0, 0
	for ; i < len(line) && at < column; i++ {
		if line[i] == '>' && quotes > 0 {
			quotes--
		} else if line[i] != ' ' && line[i] != '\t' {
			break
		}
		at = advance(at, line[i])
	}
	return strings.Repeat(" ", max(at-column, 0)) + line[i:]
}

func StartsLine(src []byte, offset int) bool {
	return offset == BOMLength(src) || offset > 0 && src[offset-1] == '\n'
}

func Indent(lines []string, prefix string) []string {
	indented := make([]string, len(lines))
	for i, line := range lines {
		if indented[i] = prefix + line; line == "" {
			indented[i] = strings.TrimRight(prefix, " \t")
		}
	}
	return indented
}
