package todo

import "slices"

// entry is a task with all that it holds, ready to be written in any style.
type entry struct {
	shapes []shape // with depths counted from the entry
	// lines writes it. Where the usual way changes its meaning, it is asked for a cautious one.
	lines func(s style, cautious bool) []string
}

// insert writes entries at a destination, and gives the index of the first.
func (w *draft) insert(entries []entry, to destination) (int, error) {
	d := w.doc
	var firstFault error
	for _, s := range d.slots(to) {
		for _, cautious := range []bool{false, true} {
			p := s.plan(d, entries, cautious)
			err := w.try(p)
			if err == nil {
				if to.newSection != "" {
					w.remarks = append(w.remarks, d.newSectionRemark(to.newSection))
				}
				return p.addedAt, nil
			}
			if firstFault == nil {
				firstFault = err
			}
		}
	}
	return 0, firstFault
}

func (s slot) plan(d *Doc, entries []entry, cautious bool) plan {
	p := plan{addedAt: d.itemsBefore(s.at), headings: s.headings}
	lines := slices.Clone(s.lead)
	for i, e := range entries {
		if i > 0 {
			lines = append(lines, blanks(s.style, s.spacing)...)
		}
		lines = append(lines, e.lines(s.style, cautious)...)
		for _, added := range e.shapes {
			added.depth += s.depth
			p.added = append(p.added, added)
		}
		if s.countsUp {
			s.style = s.style.next()
		}
	}
	p.edits = []Edit{d.replaceLines(s.at, s.at, append(lines, s.trail...))}
	return p
}
