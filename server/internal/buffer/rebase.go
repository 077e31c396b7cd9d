package buffer

import (
	"slices"
	"strings"
)

// rebase returns the edits that bring into a buffer what changed on disk since both were base. All three are plain.
//
// Unlike a merge in git it cannot stop at a conflict, as someone is typing, and half-typed lines are normal. What was
// typed always stays. A change that the buffer has already is left out, so one whose fate was unknown when a companion
// died arrives exactly once.
func rebase(base, disk, buffer string) []Edit {
	original := cutLines(base)
	theirs, ours := align(original, cutLines(disk)), align(original, cutLines(buffer))
	ours.pairMoved(original)

	// arrived maps the disk's new lines to their copies in the buffer.
	arrived, copies, take := map[int]int{}, map[int]bool{}, ours.added()
	for i, l := range theirs.lines {
		if theirs.origin[i] != none {
			continue
		}
		if at := take(l); at != none {
			arrived[i], copies[at] = at, true
		}
	}
	theirs.pairReworded(original, func(i int) bool { _, ok := arrived[i]; return ok })
	ours.pairReworded(original, func(i int) bool { return copies[i] })

	r := rewrite{ours: ours, lines: slices.Clone(ours.lines), removed: map[int]bool{}, inserted: map[int][]line{}}
	for from, was := range original {
		if at := ours.place[from]; theirs.place[from] == none && at != none && ours.lines[at].body == was.body {
			r.removed[at] = true
		}
	}
	for i, l := range theirs.lines {
		at, there := arrived[i]
		switch from := theirs.origin[i]; {
		case there:
			r.merge(line{l.lead, "[ ] ", l.body}, l, at)
		case from == none:
			r.insert(l)
		case ours.place[from] != none:
			r.merge(original[from], l, ours.place[from])
		case l.body != original[from].body:
			r.insert(l) // Reworded there and deleted here: the new words are not lost.
		}
	}
	return r.edits(buffer)
}

// A rewrite collects what happens to each line of the buffer.
type rewrite struct {
	ours     *side
	lines    []line
	removed  map[int]bool
	inserted map[int][]line // by the line that they go before
	next     int            // where the disk's next new line goes
}

// merge gives the buffer's line each part that changed on disk.
func (r *rewrite) merge(was, theirs line, at int) {
	r.next = at + 1
	ours := &r.lines[at]
	if ours.lead == was.lead {
		ours.lead = theirs.lead
	}
	// Where both changed the box, done is the later state.
	if ours.box == was.box || theirs.box != was.box && !strings.EqualFold(ours.box, "[x] ") {
		ours.box = theirs.box
	}
	if body, ok := mergeText(was.body, theirs.body, ours.body); ok {
		ours.body = body
	} else {
		r.insert(theirs)
	}
}

// mergeText fails where both sides changed the same characters.
func mergeText(was, theirs, ours string) (string, bool) {
	if theirs == was || theirs == ours {
		return ours, true
	}
	if ours == was {
		return theirs, true
	}
	first, second := difference(was, ours), difference(was, theirs)
	if second.Start < first.Start {
		first, second = second, first
	}
	if first.End > second.Start {
		return "", false
	}
	return was[:first.Start] + first.Text + was[first.End:second.Start] + second.Text + was[second.End:], true
}

func difference(old, now string) Edit {
	prefix, suffix := commonEnds(old, now)
	return Edit{Start: prefix, End: len(old) - suffix, Text: now[prefix : len(now)-suffix]}
}

// insert puts a line after the lines typed at the same place, unless one of those would become its parent.
func (r *rewrite) insert(l line) {
	typed := func() bool { return r.next < len(r.lines) && r.ours.origin[r.next] == none }
	if len(r.inserted[r.next]) == 0 {
		for typed() && !r.lines[r.next].blank() && r.lines[r.next].indent() >= l.indent() {
			r.next++
		}
		if l.blank() && typed() && r.lines[r.next].blank() {
			r.next++
			return
		}
	}
	r.inserted[r.next] = append(r.inserted[r.next], l)
}

func (r *rewrite) edits(buffer string) []Edit {
	var edits []Edit
	add := func(start, end int, text string) {
		if last := len(edits) - 1; last >= 0 && edits[last].End == start {
			edits[last].End, edits[last].Text = end, edits[last].Text+text
		} else if start != end || text != "" {
			edits = append(edits, Edit{Start: start, End: end, Text: text})
		}
	}
	// Each part is an edit of its own, so that a cursor elsewhere on the line stays where it is.
	offset := 0
	change := func(old, now string) {
		if edit := difference(old, now); old != now {
			add(offset+edit.Start, offset+edit.End, edit.Text)
		}
		offset += len(old)
	}
	for i, old := range r.ours.lines {
		add(offset, offset, joinLines(r.inserted[i]))
		end := min(offset+len(old.String())+1, len(buffer))
		if r.removed[i] {
			add(offset, end, "")
		} else {
			change(old.lead, r.lines[i].lead)
			change(old.box, r.lines[i].box)
			change(old.body, r.lines[i].body)
		}
		offset = end
	}
	tail := joinLines(r.inserted[len(r.lines)])
	if tail != "" && buffer != "" && !strings.HasSuffix(buffer, "\n") && !r.removed[len(r.lines)-1] {
		tail = "\n" + strings.TrimSuffix(tail, "\n")
	}
	add(offset, offset, tail)
	return edits
}

func joinLines(lines []line) string {
	var text strings.Builder
	for _, l := range lines {
		text.WriteString(l.String() + "\n")
	}
	return text.String()
}
