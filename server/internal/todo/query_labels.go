package todo

import (
	"ticklist/server/internal/fields"
	"ticklist/server/internal/mdtext"
)

// labelled is the tasks that carry one label. There should be one.
type labelled struct {
	tasks   []Task
	waiting []Task // those not done
	number  int    // in order of first appearance
}

func (d *Doc) labelIndex() map[string]*labelled {
	return d.labels.get(func() map[string]*labelled {
		index := map[string]*labelled{}
		for t := range d.flagged(hasLabel) {
			for _, label := range fields.Of(unstruck(t.text())).Labels {
				label = mdtext.Fold(label)
				group := index[label]
				if group == nil {
					group = &labelled{number: len(index)}
					index[label] = group
				} else if group.tasks[len(group.tasks)-1] == t {
					continue
				}
				if group.tasks = append(group.tasks, t); notDone(t) {
					group.waiting = append(group.waiting, t)
				}
			}
		}
		return index
	})
}

func (d *Doc) flagged(flag itemFlags) func(func(Task) bool) {
	return func(yield func(Task) bool) {
		for i := range d.items {
			if d.items[i].flags&flag != 0 && !yield(d.Task(i)) {
				return
			}
		}
	}
}

func (t Task) needs() []string {
	if !t.is(hasNeeds) {
		return nil
	}
	return fields.Of(t.text()).Needs
}
