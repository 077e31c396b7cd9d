package lsp

import (
	"bytes"
	"slices"
	"unicode/utf16"
	"unicode/utf8"

	"ticklist/server/internal/buffer"
)

// mapper is the one place where byte offsets and LSP's lines and UTF-16 columns are converted.
type mapper struct {
	text  []byte
	lines []int // where each line starts
}

func newMapper(text []byte) mapper {
	lines := make([]int, 1, bytes.Count(text, []byte("\n"))+1)
	for line := range bytes.Lines(text) {
		if line[len(line)-1] == '\n' {
			lines = append(lines, lines[len(lines)-1]+len(line))
		}
	}
	return mapper{text, lines}
}

// line returns a line, counted from 0, without its end.
func (m mapper) line(number int) []byte {
	if number+1 == len(m.lines) {
		return m.text[m.lines[number]:]
	}
	return bytes.TrimSuffix(m.text[m.lines[number]:m.lines[number+1]-1], []byte("\r"))
}

func (m mapper) position(offset int) position {
	line, exact := slices.BinarySearch(m.lines, offset)
	if !exact {
		line--
	}
	column := 0
	for _, r := range string(m.text[m.lines[line]:offset]) {
		column += utf16.RuneLen(r)
	}
	return position{line, column}
}

// offset takes a position past the end of its line, or of the text, to mean that end, as LSP does.
func (m mapper) offset(at position) int {
	number := max(at.Line, 0)
	if number >= len(m.lines) {
		return len(m.text)
	}
	line, offset := m.line(number), 0
	for column := 0; column < at.Character && offset < len(line); {
		r, size := utf8.DecodeRune(line[offset:])
		column += utf16.RuneLen(r)
		offset += size
	}
	return m.lines[number] + offset
}

// lineRange spans a line, counted from 0, without its indent.
func (m mapper) lineRange(number int) textRange {
	line := m.line(number)
	indent := len(line) - len(bytes.TrimLeft(line, " \t"))
	return textRange{position{number, indent}, m.position(m.lines[number] + len(line))}
}

func (m mapper) textEdits(edits []buffer.Edit) []textEdit {
	converted := make([]textEdit, len(edits))
	for i, edit := range edits {
		converted[i] = textEdit{textRange{m.position(edit.Start), m.position(edit.End)}, edit.Text}
	}
	return converted
}

func (c contentChange) locate(text []byte) buffer.Edit {
	if c.Range == nil {
		return buffer.Edit{End: len(text), Text: c.Text}
	}
	m := newMapper(text)
	start := m.offset(c.Range.Start)
	return buffer.Edit{Start: start, End: max(start, m.offset(c.Range.End)), Text: c.Text}
}
