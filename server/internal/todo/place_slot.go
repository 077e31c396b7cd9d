package todo

import "slices"

// slot is one way to put new lines at a destination.
type slot struct {
	at          int // a line start
	depth       int
	under       string // see noteAround
	style       style
	countsUp    bool
	spacing     int      // blank lines between new tasks
	lead, trail []string // lines around them
	headings    int      // how many lead holds
}

// slots gives the ways to write at a destination, the most natural first.
func (d *Doc) slots(to destination) []slot {
	switch to = d.withFirstResolved(to); {
	case to.before >= 0:
		return slotsAbove(d.Task(to.before))
	case to.after >= 0:
		return slotsBelow(d.Task(to.after))
	case to.parent >= 0:
		return slotsInside(d.Task(to.parent))
	case to.newSection != "":
		return d.slotsInNewSection(to)
	case to.section >= 0:
		return d.slotsIn(d.Sections()[to.section].own())
	}
	return d.defaultSlots()
}

func blanks(s style, n int) []string { return slices.Repeat([]string{s.blank()}, n) }

func slotBeside(t Task) slot {
	return slot{depth: t.Depth(), under: t.noteAround(), style: t.style(), countsUp: t.countsUp(), spacing: t.spacing()}
}

// orSetOff adds the same slot with a blank line below it, and with one on each side.
func (s slot) orSetOff() []slot {
	below := s
	below.trail = blanks(s.style, 1)
	around := below
	if len(s.lead) == 0 {
		around.lead = below.trail
	}
	return []slot{s, below, around}
}

func slotsAbove(t Task) []slot {
	s := slotBeside(t)
	s.at, s.trail = t.start(), blanks(s.style, s.spacing)
	return s.orSetOff()
}

func slotsBelow(t Task) []slot {
	s := slotBeside(t)
	s.at, s.lead = t.end(), blanks(s.style, s.spacing)
	if s.countsUp {
		s.style = s.style.next()
	}
	return s.orSetOff()
}

func slotsInside(parent Task) []slot {
	if parent.Descendants() > 0 {
		return slotsBelow(parent.doc.Task(parent.after() - 1).ancestorAt(parent.Depth() + 1))
	}
	nesting := parent.doc.nestingNear(parent.index)
	usual := slot{at: parent.bodyStart(), depth: parent.Depth() + 1, style: nesting.under(parent.style()), countsUp: true}
	usual.lead = blanks(usual.style, nesting.gap)
	flush := usual
	flush.style.prefix = parent.style().inside()
	return append(usual.orSetOff(), flush.orSetOff()...)
}

// slotsIn goes to the end of the last list in a stretch of text, a list with boxes for choice.
func (d *Doc) slotsIn(from, to int) []slot {
	var last, lastBoxed Task
	for list := range d.lists(from, to) {
		if last = list.last; list.boxed {
			lastBoxed = list.last
		}
	}
	switch {
	case lastBoxed != Task{}:
		return slotsBelow(lastBoxed)
	case last != Task{}:
		return slotsBelow(last)
	}
	return append(d.slotsForList(d.footerStart(from, to), nil), d.slotsForList(from, nil)...)
}
