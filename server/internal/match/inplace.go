package match

import (
	"bytes"

	"ticklist/server/internal/todo"
)

// Partners gives each task of two versions its partner in the other.
type Partners interface {
	After(todo.Task) (todo.Task, bool)
	Before(todo.Task) (todo.Task, bool)
}

// Follow is Tasks for those who compare hundreds of versions. Most differ only in some boxes,
// fields and notes, and it then reads the words of no other task.
func Follow(before, after *todo.Doc) Partners {
	if sameOutline(before, after) && sameTasks(before, after) {
		return inPlace{before, after}
	}
	return Tasks(before, after)
}

type inPlace struct{ before, after *todo.Doc }

func (p inPlace) After(t todo.Task) (todo.Task, bool)  { return p.after.Task(t.Index()), true }
func (p inPlace) Before(t todo.Task) (todo.Task, bool) { return p.before.Task(t.Index()), true }

func sameOutline(before, after *todo.Doc) bool {
	if before.Len() != after.Len() || len(before.Sections()) != len(after.Sections()) {
		return false
	}
	firstTask := func(s todo.Section) int {
		for t := range s.Tasks() {
			return t.Index()
		}
		return -1
	}
	for i, was := range before.Sections() {
		if now := after.Sections()[i]; was.Title() != now.Title() || was.Level() != now.Level() || firstTask(was) != firstTask(now) {
			return false
		}
	}
	return true
}

// sameTasks leaves two changed namesakes to Tasks, since they may have changed places.
func sameTasks(before, after *todo.Doc) bool {
	changed := map[string]bool{}
	for i := range before.Len() {
		was, now := before.Task(i), after.Task(i)
		if was.Depth() != now.Depth() {
			return false
		}
		if from, to := was.Span(), now.Span(); bytes.Equal(before.Source()[from.Start:from.End], after.Source()[to.Start:to.End]) {
			continue
		}
		words := was.Words()
		if changed[words] || words != now.Words() || labelOf(was) != labelOf(now) {
			return false
		}
		changed[words] = true
	}
	return true
}
