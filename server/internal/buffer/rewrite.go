package buffer

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"
)

// A rewrite takes a buffer to another text in such a way that the editor's own tracking keeps each cursor with its
// text: no edit touches what stands just before one. If the cursor's task moves, the edits move all else around it.
// Setting the cursor afterwards would not do, as a keystroke could come in between.
type rewrite struct {
	Step
	// text may have other blanks around the cursor than was asked for.
	text       string
	selections []Selection
	// kept is false if the text at a cursor is gone.
	kept bool
}

// A Step is edits to one version of a document, in order.
type Step struct {
	Edits []Edit
	// AfterCursor says that the last edit adds to the end of the text, where the cursor must stay in front of it.
	AfterCursor bool
}

func newRewrite(old, now string, selections []Selection) rewrite {
	f := newFollower(old, now)
	r := rewrite{text: now}
	r.selections, r.kept = f.selections(selections)
	if r.kept && len(selections) == 1 && selections[0].Anchor == selections[0].Active {
		r.makeRoom(f, selections[0].Active)
	}

	type pin struct{ old, now int }
	var pins []pin
	for i, s := range selections {
		if r.kept {
			pins = append(pins, pin{s.Anchor, r.selections[i].Anchor}, pin{s.Active, r.selections[i].Active})
		}
	}
	slices.SortFunc(pins, func(a, b pin) int { return cmp.Compare(a.old, b.old) })
	var from pin
	pinned := false
	upTo := func(to pin) {
		edits := difference(old[from.old:to.old], r.text[from.now:to.now], from.old)
		if pinned && len(edits) > 0 && edits[0].End == from.old {
			r.AfterCursor = !takeNextCharacter(&edits[0], old)
		}
		r.Edits, from = append(r.Edits, edits...), to
	}
	for _, to := range pins {
		// Of cursors that change their order, the later are set afterwards.
		if !pinned || to.old > from.old && to.now > from.now {
			upTo(to)
			pinned = true
		}
	}
	upTo(pin{len(old), len(r.text)})
	return r
}

// takeNextCharacter makes a replacement of an insertion. A cursor stays in front of the one, and follows the other.
func takeNextCharacter(insertion *Edit, text string) bool {
	if insertion.End == len(text) {
		return false
	}
	_, size := utf8.DecodeRuneInString(text[insertion.End:])
	if strings.HasPrefix(text[insertion.End:], "\r\n") {
		size++
	}
	insertion.End += size
	insertion.Text += text[insertion.Start:insertion.End]
	return true
}

// makeRoom minds the blanks that were just typed, which no operation on tasks knows for the start of something.
func (r *rewrite) makeRoom(f follower, was int) {
	start, end := lineAround(f.old, was)
	at := r.selections[0].Active
	_, to := lineAround(r.text, at)
	before, after := f.old[start:was], f.old[was:end]
	switch {
	case isBlank(before) && isBlank(after):
		if before != "" && start > 0 {
			at = r.keepUnderLineAbove(f, start, at)
		}
	case isBlank(after):
		// What is added to the line stands clear behind the cursor: "Delete the | @bot".
		gap := before[len(strings.TrimRight(before, blanks)):]
		words := strings.TrimRight(r.text[:at], blanks)
		if added := strings.TrimRight(r.text[len(words):to], blanks); added != "" {
			after = added
		}
		r.text, at = words+gap+after+r.text[to:], len(words)+len(gap)
	}
	r.selections[0] = Selection{at, at}
}

// keepUnderLineAbove moves the indent of a note yet to be typed back to its task, and returns the cursor.
func (r *rewrite) keepUnderLineAbove(f follower, start, at int) int {
	aboveStart, aboveEnd := lineAround(f.old, len(strings.TrimSuffix(f.old[:start-1], "\r")))
	if isBlank(f.old[aboveStart:aboveEnd]) {
		return at
	}
	above, kept := f.offset(aboveEnd)
	if r.kept = kept; !kept {
		return at
	}
	from, _ := lineAround(r.text, at)
	lines, own := linesOf(r.text), strings.Count(r.text[:at], "\n")
	place := strings.Count(r.text[:above], "\n") + 1
	for place < len(lines) && place != own && !isBlank(lines[place]) && indentOf(lines[place]) >= at-from {
		place++
	}
	line := lines[own]
	if own < place {
		place--
	}
	lines = slices.Insert(slices.Delete(lines, own, own+1), place, line)
	r.text = string(styledAs([]byte(f.old), []byte(strings.Join(lines, "\n"))))
	return lineStart(r.text, place) + at - from
}
