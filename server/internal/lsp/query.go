package lsp

import (
	"bytes"
	"slices"
	"strings"

	"ticklist/server/internal/fields"
	"ticklist/server/internal/mdtext"
	"ticklist/server/internal/todo"
	"ticklist/server/internal/view"
)

const (
	statePrefix = "is:"
	overdue     = "overdue"
)

var states = []string{view.Waiting, view.Doing, view.Ready, view.Blocked, view.Elsewhere, view.Done, view.Dropped, view.Aside}

// A query is what a person types to find or filter. A task must have one of its states and owners, and all the rest.
type query struct {
	states, owners, tags []string
	words                [][]byte
	overdue              bool
	// whole keeps "@ada" from matching "@adam". A search has it off, as its last word is still being typed.
	whole bool
}

func parseQuery(typed string, whole bool) query {
	q := query{whole: whole}
	for term := range strings.FieldsSeq(mdtext.Fold(typed)) {
		switch state, named := strings.CutPrefix(term, statePrefix); {
		case named && state == overdue:
			q.overdue = true
		case named && slices.Contains(states, state):
			q.states = append(q.states, state)
		case term[0] == '@' && fields.IsOwnerName(term[1:]):
			q.owners = append(q.owners, term[1:])
		case term[0] == '#' && fields.IsTagName(term[1:]) && whole:
			q.tags = append(q.tags, term[1:])
		default:
			q.words = append(q.words, []byte(term))
		}
	}
	return q
}

func (q query) isEmpty() bool {
	return !q.overdue && len(q.states)+len(q.owners)+len(q.tags)+len(q.words) == 0
}

func (q query) asksForClosed() bool {
	return slices.Contains(q.states, view.Done) || slices.Contains(q.states, view.Dropped)
}

func (q query) matches(task todo.Task) bool {
	if q.overdue && !task.Overdue() || len(q.states) > 0 && !slices.ContainsFunc(statesOf(task), q.hasState) {
		return false
	}
	for _, tag := range q.tags {
		if !slices.ContainsFunc(task.Meta().Tags, func(own string) bool { return mdtext.Fold(own) == tag }) {
			return false
		}
	}
	if len(q.owners)+len(q.words) == 0 {
		return true
	}
	holder := mdtext.Fold(holderOf(task))
	text := mdtext.AppendFolded(nil, task.Text()+" "+view.Label(task)+" "+task.Notes()+" @"+holder)
	isHolder := func(owner string) bool { return owner == holder || !q.whole && bytes.Contains(text, []byte("@"+owner)) }
	return (len(q.owners) == 0 || slices.ContainsFunc(q.owners, isHolder)) && q.wordsIn(text)
}

func (q query) hasState(state string) bool { return slices.Contains(q.states, state) }

func (q query) wordsIn(folded []byte) bool {
	return !slices.ContainsFunc(q.words, func(word []byte) bool { return !bytes.Contains(folded, word) })
}

// statesOf has, for a task that is held elsewhere, its state there as well.
func statesOf(task todo.Task) []string {
	state := view.StateOf(task).Name
	if there, _ := task.Elsewhere(); state == view.Elsewhere {
		return []string{state, there.State}
	}
	return []string{state}
}

// holderOf is whose the task is, on whichever branch.
func holderOf(task todo.Task) string {
	if there, _ := task.Elsewhere(); there.Owner != "" {
		return there.Owner
	}
	return task.Holder()
}
