package todo

import (
	"bytes"
	"strings"
)

const (
	tabStop = 4
	// nestingStep is the least further indent by which an author means a subtask.
	nestingStep = 2
)

func lineStart(src []byte, offset int) int {
	if above := bytes.LastIndexByte(src[:offset], '\n'); above >= 0 {
		return above + 1
	}
	return bomLength(src[:offset])
}

// lineEnd is the offset just past the line that holds offset, line break included.
func lineEnd(src []byte, offset int) int {
	if i := bytes.IndexByte(src[offset:], '\n'); i >= 0 {
		return offset + i + 1
	}
	return len(src)
}

func lineNumber(src []byte, offset int) int { return 1 + countLines(src[:offset]) }

func countLines(text []byte) int { return bytes.Count(text, []byte{'\n'}) }

// isBlank reports whether a line holds nothing but the marks of the block quotes around it.
func isBlank(line []byte, quotes int) bool {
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

// skipBlanksBack moves a line start up over blank lines, no further than floor.
func skipBlanksBack(src []byte, offset, floor, quotes int) int {
	for offset > floor {
		above := max(lineStart(src, offset-1), floor)
		if !isBlank(src[above:offset], quotes) {
			break
		}
		offset = above
	}
	return offset
}

// skipBlanks moves a line start down over blank lines.
func skipBlanks(src []byte, offset, quotes int) int {
	for offset < len(src) {
		below := lineEnd(src, offset)
		if !isBlank(src[offset:below], quotes) {
			break
		}
		offset = below
	}
	return offset
}

// eolNear is the line break of the line above offset, or else of the file's first line.
func (d *Doc) eolNear(offset int) string {
	at := bytes.LastIndexByte(d.src[:offset], '\n')
	if at < 0 {
		at = bytes.IndexByte(d.src, '\n')
	}
	if at < 0 && d.lostEOL != "" {
		return d.lostEOL
	}
	if at > 0 && d.src[at-1] == '\r' {
		return "\r\n"
	}
	return "\n"
}

// replaceLines swaps whole lines for others, and keeps a missing final line break missing.
func (d *Doc) replaceLines(start, end int, lines []string) Edit {
	eol := d.eolNear(end)
	text := strings.Join(lines, eol)
	bare := end == len(d.src) && lineStart(d.src, end) < end
	switch {
	case len(lines) == 0 && bare && start < end:
		start = len(trimEOL(d.src[:start]))
	case len(lines) == 0:
	case !bare:
		text += eol
	case start == end:
		text = eol + text
	}
	return Edit{start, end, text}
}

func trimEOL(line []byte) []byte {
	return bytes.TrimSuffix(bytes.TrimSuffix(line, []byte("\n")), []byte("\r"))
}

func splitLines(text []byte) []string {
	var lines []string
	for line := range bytes.Lines(text) {
		lines = append(lines, string(trimEOL(line)))
	}
	return lines
}

// width is the column at which text that starts a line ends.
func width(text string) int {
	column := 0
	for i := range len(text) {
		column = advance(column, text[i])
	}
	return column
}

func advance(column int, c byte) int {
	if c == '\t' {
		return column + tabStop - column%tabStop
	}
	return column + 1
}

// dedent takes quote marks and indentation off a line, up to a column.
func dedent(line string, quotes, column int) string {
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

// compareBlock lets bytes.Equal, which is vectorised, do most of a comparison.
const compareBlock = 1024

func commonPrefix(a, b []byte) int {
	n, limit := 0, min(len(a), len(b))
	for n+compareBlock <= limit && bytes.Equal(a[n:n+compareBlock], b[n:n+compareBlock]) {
		n += compareBlock
	}
	for n < limit && a[n] == b[n] {
		n++
	}
	return n
}

func commonSuffix(a, b []byte) int {
	i, j := len(a), len(b)
	for min(i, j) >= compareBlock && bytes.Equal(a[i-compareBlock:i], b[j-compareBlock:j]) {
		i, j = i-compareBlock, j-compareBlock
	}
	for min(i, j) > 0 && a[i-1] == b[j-1] {
		i, j = i-1, j-1
	}
	return len(a) - i
}
