package merge

import (
	"strconv"
	"strings"
)

// lead is what a written line starts with.
type lead struct {
	entry          *entry
	indent, marker string
}

// indentUnder returns n's indent, shifted as its parent has been.
func (n *node) indentUnder(parent lead) string {
	step, nested := strings.CutPrefix(n.indent, n.parent.indent)
	if n.parent.kind != item || !nested || n.indent+n.marker+n.text == "" {
		return n.indent
	}
	if strings.HasPrefix(step, strings.Repeat(" ", len(n.parent.marker))) {
		step = strings.Repeat(" ", len(parent.marker)) + step[len(n.parent.marker):]
	}
	return parent.indent + step
}

// leadUnder merges the indent and the marker of e, from the versions that give it this parent.
func (e *entry) leadUnder(parent, above lead) lead {
	indent, _ := e.merged(func(n *node) (string, bool) {
		if n.parent.entry != parent.entry {
			return "", false
		}
		return n.indentUnder(parent), true
	})
	if e.meetsFirst(above.entry) && parent.entry.some().kind == item {
		indent = above.indent // a deeper one would make it a subtask of the other
	}
	marker, _ := e.merged(func(n *node) (string, bool) { return n.marker, n.parent.entry == parent.entry })
	if previous, _, ok := cutNumber(above.marker); ok && e.countsOn() {
		if number, rest, _ := cutNumber(marker); number != previous+1 {
			marker = strconv.Itoa(previous+1) + rest
		}
	}
	return lead{e, indent, marker}
}

// meetsFirst reports whether e and another are items that no version has under one parent.
func (e *entry) meetsFirst(other *entry) bool {
	if other == nil || e.some().kind != item || other.some().kind != item {
		return false
	}
	for s, n := range e {
		if n != nil && other[s] != nil && n.parent == other[s].parent {
			return false
		}
	}
	return true
}

// countsOn reports whether e's number follows that of the line above on each side that has it.
func (e *entry) countsOn() bool {
	for _, n := range e[ours:] {
		if n == nil {
			continue
		}
		number, _, numbered := cutNumber(n.marker)
		if !numbered || n.index == 0 {
			return false
		}
		if previous, _, ok := cutNumber(n.parent.kids[n.index-1].marker); !ok || number != previous+1 {
			return false
		}
	}
	return true
}

func cutNumber(marker string) (number int, rest string, ok bool) {
	rest = strings.TrimLeft(marker, "0123456789")
	if rest == marker {
		return 0, marker, false
	}
	number, err := strconv.Atoi(marker[:len(marker)-len(rest)])
	return number, rest, err == nil
}

// gapBetween returns the blank lines to put between two lines. They belong to
// neither line, so for new neighbours it copies from a pair of the same shape.
func gapBetween(above, below *entry, eol string) string {
	if gap, ok := below.merged(func(n *node) (string, bool) { return n.gap, n.prev.entry == above }); ok {
		return gap
	}
	upper, lower := above.some(), below.some()
	if upper.isBlank() || lower.isBlank() {
		return ""
	}
	if gap, ok := below.merged(func(n *node) (string, bool) { return n.gap, n.prev.shape() == upper.shape() }); ok {
		return gap
	}
	if gap, ok := above.merged(func(n *node) (string, bool) { return n.next.gap, n.next.shape() == lower.shape() }); ok {
		return gap
	}
	if upper.kind == edge || lower.kind == edge || (upper.shape() == item && lower.shape() == item) {
		return ""
	}
	return eol
}

// shape is n's kind, with a note counted as part of its list.
func (n *node) shape() kind {
	if n.kind == prose && n.parent.kind == item {
		return item
	}
	return n.kind
}

func (n *node) isBlank() bool { return n.kind == prose && n.text == "" }
