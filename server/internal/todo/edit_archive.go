package todo

import (
	"maps"
	"slices"
)

// Archive moves every top-level task that is done, with all inside it done too, under "Done".
func (d *Doc) Archive() (Change, error) {
	// Later moves shift the tasks' indexes, but not their place within a "Done".
	type filed struct{ section, nth int }
	var all []filed
	w := d.draft()
	for {
		finished, to := w.doc.toArchive()
		if len(finished) == 0 {
			break
		}
		at, err := w.moveAll(finished, to)
		if err != nil {
			return Change{}, err
		}
		section, _ := w.doc.Task(at).Section()
		start, _ := section.taskRange()
		for _, t := range finished {
			all, at = append(all, filed{section.index, at - start}), at+1+t.Descendants()
		}
	}
	w.remarks = nil // nobody named the section, so nobody can have meant another
	indexes := make([]int, len(all))
	for i, f := range all {
		start, _ := w.doc.Sections()[f.section].taskRange()
		indexes[i] = start + f.nth
	}
	return w.finish(indexes...), nil
}

// toArchive gives the finished tasks that go to one place. A topic with a "Done" of its own keeps its tasks.
// The rest go last, as a new section for them would renumber the others.
func (d *Doc) toArchive() ([]Task, destination) {
	finished := slices.Collect(filter(d.siblings(0, d.Len()), func(t Task) bool { return !t.UnderDone() && !some(t.subtree(), notDone) }))
	doneOf := map[int]int{} // by parent
	to := newSection("Done")
	for _, section := range slices.Backward(d.Sections()) {
		if !section.heading().done {
			continue
		}
		doneOf[section.parent] = section.index
		if section.parent < 0 || section.parent == 0 && d.Sections()[0].after == len(d.headings) {
			to.section, to.newSection = section.index, ""
		}
	}
	groups := map[int][]Task{}
	for _, t := range finished {
		for outer, ok := t.Section(); ok; outer, ok = outer.Parent() {
			if done, has := doneOf[outer.index]; has {
				groups[done] = append(groups[done], t)
				break
			}
		}
	}
	if len(groups) == 0 {
		return finished, to
	}
	to = anywhere
	to.section = slices.Min(slices.Collect(maps.Keys(groups)))
	return groups[to.section], to
}
