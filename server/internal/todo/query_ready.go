package todo

import (
	"slices"
	"strings"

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
			for _, label := range fields.Of(t.text()).Labels {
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

// Blocker is a dependency that is not met.
type Blocker struct {
	Label   string
	Task    Task // the first task with that label that is not done, unless Missing
	Missing bool // no task has the label
}

// Blockers gives the dependencies, of the task and of its parents, that are not met.
func (t Task) Blockers() []Blocker {
	var blockers []Blocker
	for outer, ok := t, true; ok; outer, ok = outer.Parent() {
		for _, label := range outer.needs() {
			if group := t.doc.labelIndex()[mdtext.Fold(label)]; group == nil {
				blockers = append(blockers, Blocker{Label: label, Missing: true})
			} else if len(group.waiting) > 0 {
				blockers = append(blockers, Blocker{Label: label, Task: group.waiting[0]})
			}
		}
	}
	return blockers
}

// Ready reports whether the task could be handed to an owner, or to anyone for "".
func (t Task) Ready(owner string) bool { return t.ready(owner, false) }

func (t Task) ready(owner string, sectionNamed bool) bool {
	return t.startable() && t.freeFor(owner) && (sectionNamed || t.isWork()) && len(t.Blockers()) == 0
}

// startable reports whether the task is open, with nothing left to do inside it and no finished task around it.
func (t Task) startable() bool {
	if t.Status() != Open || t.text() == "" || some(t.Subtasks(), notDone) {
		return false
	}
	for outer, ok := t.Parent(); ok; outer, ok = outer.Parent() {
		if outer.Status() == Done {
			return false
		}
	}
	return true
}

func (t Task) owner() string {
	if !strings.Contains(t.text(), "@") {
		return ""
	}
	return fields.Of(t.text()).Owner
}

func (t Task) freeFor(owner string) bool {
	current := t.owner()
	return current == "" || mdtext.Fold(current) == mdtext.Fold(owner)
}

// isWork tells a task from a mere bullet: where a file has boxes, a list without any is prose.
func (t Task) isWork() bool {
	d := t.doc
	if t.Boxed() || d.Totals().Boxed() == 0 {
		return true
	}
	return d.boxedRun.get(func() []bool {
		boxed := make([]bool, d.Len())
		for start := range filter(d.Tasks(), func(t Task) bool { return !t.is(isJoined) }) {
			if list := start.list(); slices.ContainsFunc(list, Task.Boxed) {
				for _, member := range list {
					boxed[member.index] = true
				}
			}
		}
		return boxed
	})[t.index]
}

// list gives the task and those below it in its list.
func (t Task) list() []Task {
	var list []Task
	for ok := true; ok; t, ok = t.below() {
		list = append(list, t)
	}
	return list
}
