package lsp

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf16"
)

// applyTextEdits counts in UTF-16, as an editor does, and shares nothing with the mapper.
func applyTextEdits(text string, edits []textEdit) string {
	index := func(at position) int {
		before := strings.SplitAfter(text, "\n")[:at.Line]
		return len(utf16.Encode([]rune(strings.Join(before, "")))) + at.Character
	}
	units := utf16.Encode([]rune(text))
	for _, edit := range slices.Backward(edits) {
		units = slices.Replace(units, index(edit.Range.Start), index(edit.Range.End), utf16.Encode([]rune(edit.NewText))...)
	}
	return string(utf16.Decode(units))
}

func TestPositionsCountUTF16(t *testing.T) {
	const text = "é🎉x\r\n\ny"
	m := newMapper([]byte(text))
	for offset, at := range map[int]position{0: {0, 0}, 2: {0, 1}, 6: {0, 3}, 7: {0, 4}, 9: {1, 0}, 10: {2, 0}, 11: {2, 1}} {
		if got := m.position(offset); got != at {
			t.Errorf("position(%d) = %v, want %v", offset, got, at)
		}
		if got := m.offset(at); got != offset {
			t.Errorf("offset(%v) = %d, want %d", at, got, offset)
		}
	}
	for at, offset := range map[position]int{{0, 99}: 7, {9, 0}: len(text), {-1, -1}: 0} {
		if got := m.offset(at); got != offset {
			t.Errorf("offset(%v) = %d, want %d", at, got, offset)
		}
	}
}
