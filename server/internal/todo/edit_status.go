package todo

// SetStatus gives a task a status. A plain task gets a box for it.
func (d *Doc) SetStatus(t Task, status Status) (Change, error) {
	w := d.draft()
	if err := w.setStatus(t, status); err != nil {
		return Change{}, err
	}
	return w.finish(t.index), nil
}

func (w *draft) setStatus(t Task, status Status) error {
	switch {
	case status == Other:
		return Refuse("Ticklist writes only the statuses open, doing and done.")
	case t.Status() == status:
		return nil
	case !t.Boxed():
		return w.box(t, status)
	}
	want := t.shape()
	inside := t.Span().Box + len("[")
	edit := Edit{Start: inside, End: inside + len(want.mark.String()), Text: markFor(status).String()}
	want.mark = markFor(status)
	return w.try(plan{edits: []Edit{edit}, changed: map[int]shape{t.index: want}})
}

// box gives a plain task a box, and its plain subtasks too: under a box they would turn into notes.
func (w *draft) box(t Task, status Status) error {
	p := plan{changed: map[int]shape{}}
	for inner := range t.subtree() {
		if inner.Boxed() {
			continue
		}
		want := inner.shape()
		if want.mark = markFor(inner.Status()); inner == t {
			want.mark = markFor(status)
		}
		at := inner.Span().Text
		p.edits = append(p.edits, Edit{Start: at, End: at, Text: want.mark.box() + " "})
		p.changed[inner.index] = want
	}
	return w.try(p)
}
