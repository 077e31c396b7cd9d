package todo

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"ticklist/server/internal/mdtext"
)

// Outline is as much of one version of a list as it takes to know a patch's tasks again: those on and around its
// lines and their namesakes, each under its parents and headings. A copy of the list would cost a second write.
type Outline struct {
	Text    string `json:"text"`              // a list in its own right
	Partial bool   `json:"partial,omitempty"` // there were more namesakes than it has
}

// A holder is the innermost task or section that a line belongs to: the nth task of a list for n, its nth section
// for -n, and neither for 0. A stored holder counts within the patch's Outline.
type holder int

const (
	unrecorded holder = 1 << 30     // a task that the outline could not tell from its twins
	newcomer   holder = -unrecorded // what the outline has no counterpart for

	maxNamesakes = 32
)

func (t Task) holder() holder    { return holder(t.index + 1) }
func (s Section) holder() holder { return holder(-s.index - 1) }

func (d *Doc) holderAt(offset int) holder {
	if t, ok := d.taskHolding(offset); ok {
		return t.holder()
	}
	return d.sectionAbove(offset + 1)
}

// sectionAbove is the last heading that starts before an offset.
func (d *Doc) sectionAbove(offset int) holder { return holder(-countBefore(d.headings, offset)) }

// around is the task or section that holds a holder.
func (d *Doc) around(h holder) holder {
	if h < 0 {
		return holder(-d.Sections()[-h-1].parent - 1)
	}
	t := d.Task(int(h) - 1)
	if parent, ok := t.Parent(); ok {
		return parent.holder()
	}
	return d.sectionAbove(t.start())
}

// outline writes the outline for some holders, and renumbers them to count within it.
func (d *Doc) outline(holders []*holder) (outline Outline) {
	kept, untold := map[holder]bool{}, map[holder]bool{}
	keep := func(h holder) {
		for ; h != 0 && !kept[h]; h = d.around(h) {
			kept[h] = true
		}
	}
	for _, h := range holders {
		keep(*h)
	}
	for _, h := range slices.Collect(maps.Keys(kept)) {
		namesakes := d.namesakes(h)
		if len(namesakes) > maxNamesakes {
			outline.Partial = true
			namesakes = d.beside(h, namesakes)
		}
		if untold[h] = len(namesakes) > maxNamesakes; !untold[h] {
			for _, namesake := range namesakes {
				keep(namesake)
			}
		}
	}

	var text strings.Builder
	numbers := map[holder]holder{}
	var tasks, sections holder
	for _, h := range slices.SortedFunc(maps.Keys(kept), func(a, b holder) int { return d.startOf(a) - d.startOf(b) }) {
		if h < 0 {
			sections--
			numbers[h] = sections
			section := d.Sections()[-h-1]
			text.WriteString(hashHeading(section.Title(), section.Level()) + "\n")
		} else {
			tasks++
			numbers[h] = tasks
			d.Task(int(h) - 1).writeBare(&text)
		}
	}
	for _, h := range holders {
		number := numbers[*h]
		for outer := *h; outer != 0; outer = d.around(outer) {
			if untold[outer] {
				number = unrecorded
			}
		}
		*h = number
	}
	outline.Text = text.String()
	return outline
}

func (d *Doc) startOf(h holder) int {
	if h < 0 {
		return d.headings[-h-1].offset()
	}
	return d.items[h-1].offset()
}

func (d *Doc) namesakes(h holder) (found []holder) {
	if h < 0 {
		title := func(s Section) []byte {
			span := s.heading()
			return d.src[span.start+span.title : span.start+span.titleEnd]
		}
		own := title(d.Sections()[-h-1])
		for _, s := range d.Sections() {
			if bytes.EqualFold(title(s), own) {
				found = append(found, s.holder())
			}
		}
		return found
	}
	twins := d.twinIndex()
	for i := *twins.slot(d, d.items[h-1].key) - 1; ; {
		found = append(found, holder(i+1))
		if i = twins.next[i]; i == 0 {
			return found
		}
	}
}

// beside keeps, of holders in file order, those that stand in the same task or section as h.
func (d *Doc) beside(h holder, others []holder) []holder {
	outer := d.around(h)
	from, to := 0, len(d.src)
	if outer > 0 {
		from, to = d.startOf(outer), d.Task(int(outer)-1).end()
	} else if outer < 0 {
		from, to = d.startOf(outer), d.Sections()[-outer-1].Span().End
	}
	var found []holder
	for _, other := range others {
		if at := d.startOf(other); from <= at && at < to && len(found) <= maxNamesakes && d.around(other) == outer {
			found = append(found, other)
		}
	}
	return found
}

// writeBare writes a task without its subtasks, in a form that reads the same wherever it stands.
func (t Task) writeBare(text *strings.Builder) {
	const maxNoteBytes = 1 << 10
	margin, box := strings.Repeat("  ", t.Depth()), t.item().mark
	if !t.Boxed() {
		box = markFor(t.Status())
	}
	text.WriteString(margin + "- " + box.box() + " " + t.text() + "\n")
	if notes := t.Notes(); notes != "" && len(notes) <= maxNoteBytes {
		text.WriteString(strings.Join(mdtext.Indent(mdtext.EscapeAll(notes), margin+"  "), "\n") + "\n")
	}
}

// Pairs says what a task or section of a later version of a list was in an earlier one.
type Pairs interface {
	Before(Task) (Task, bool)
	SectionBefore(Section) (Section, bool)
}

// A Matcher pairs two versions. It is package match's, which stands above this one.
type Matcher func(before, after *Doc) Pairs

// recognition is a list's holders as an outline knows them.
type recognition struct {
	doc     *Doc
	pairs   Pairs
	partial bool
}

func (d *Doc) recognise(outline Outline, match Matcher) (recognition, error) {
	was, err := Parse([]byte(outline.Text))
	if err != nil {
		return recognition{}, err
	}
	return recognition{d, match(was, d), outline.Partial}, nil
}

func (r recognition) task(t Task) (Task, bool) {
	was, ok := r.pairs.Before(t)
	// What looks like a move may be a namesake that the outline left out.
	return was, ok && (!r.partial || was.surroundings() == t.surroundings())
}

func (r recognition) holder(h holder) holder {
	switch {
	case h == 0:
		return 0
	case h > 0:
		if was, ok := r.task(r.doc.Task(int(h) - 1)); ok {
			return was.holder()
		}
	default:
		now := r.doc.Sections()[-h-1]
		if was, ok := r.pairs.SectionBefore(now); ok && (!r.partial || slices.Equal(was.Path(), now.Path())) {
			return was.holder()
		}
	}
	return newcomer
}
