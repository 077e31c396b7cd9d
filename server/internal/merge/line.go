package merge

import (
	"slices"
	"strings"

	"ticklist/server/internal/fields"
	"ticklist/server/internal/todo"
)

// wording merges the box and the text of a line. Each fails on a true conflict.
func (e *entry) wording() (box, text string, boxOK, textOK bool) {
	was, our, their := e[base], e[ours], e[theirs]
	if our == nil || their == nil || our.box == their.box && our.text == their.text && !our.misled && !their.misled {
		return e.some().box, e.some().text, true, true
	}
	if was == nil {
		// Both added it, so each field, and a strike-through, is a change of the side that has it.
		ourWords, _ := fields.Cut(our.text)
		theirWords, _ := fields.Cut(their.text)
		if was = (&node{form: new(form), text: ourWords}); len(theirWords) < len(ourWords) {
			was.text = theirWords
		}
	}
	box, boxOK = mergeBox(was, our, their)
	text, textOK = mergeText(was.text, our.text, their.text)
	return box, text, boxOK, textOK && !our.misled && !their.misled
}

// A stage is how far a task has come. Those from waiting on are rivals.
type stage int

const (
	unknown stage = iota - 1
	open
	doing
	waiting
	done
	dropped
)

var stages = map[todo.Status]stage{
	todo.Open: open, todo.Doing: doing, todo.Waiting: waiting, todo.Done: done, todo.Dropped: dropped, todo.Other: unknown,
}

func (n *node) stage() stage {
	if !n.isTask() {
		return open
	}
	return stages[n.task().OwnStatus()]
}

// mergeBox lets the side that got further win where both moved a task on.
func mergeBox(was, our, their *node) (string, bool) {
	if our.supersedes(their) {
		return our.box, true
	} else if their.supersedes(our) {
		return their.box, true
	}
	changed := func(n *node) bool { return n.box != was.box || n.box != "" && n.stage() != was.stage() }
	if !changed(our) || !changed(their) || our.box == their.box && our.stage() == their.stage() {
		return prefer(was.box, our.box, their.box), true
	}
	if their.stage() > our.stage() {
		our, their = their, our
	}
	from, behind := was.stage(), their.stage()
	if from == waiting || from == unknown {
		from = open // the answer to a question is no step back
	}
	sameEnd := behind == our.stage() && behind != unknown
	return our.box, their.box != "" && (sameEnd || from <= behind && behind < waiting)
}

// supersedes reports whether n has gone on from the question, or the answer, that ends the notes of other.
// Those cross between branches outside a merge: 'answer' and 'next' copy them, and so does a squash.
func (n *node) supersedes(other *node) bool {
	if !n.isTask() || !other.isTask() || n.box == other.box || len(other.kids) == 0 {
		return false
	}
	lines := func(n *node) []string {
		if n == nil || !n.isTask() {
			return nil
		}
		return strings.Split(n.task().Notes(), "\n")
	}
	was, own, others := n.entry[base], lines(n), lines(other)
	last := others[len(others)-1]
	copies := func(notes []string) int {
		return len(slices.DeleteFunc(slices.Clone(notes), func(note string) bool { return note != last }))
	}
	if last == "" || copies(others) <= copies(lines(was)) || copies(own) < copies(others) {
		return false
	}
	goesOn := own[len(own)-1] != last
	if other.stage() != open || was == nil {
		return other.stage() == waiting && goesOn
	}
	// A task that was given back has lost its owner; one that was answered has not.
	answered := was.stage() == waiting || was.stage() == doing && other.meta().Owner != ""
	return answered && (goesOn || n.stage() != waiting)
}

// endsInOurQuestion reports whether e is waiting for the answer to the last note of ours.
func (e *entry) endsInOurQuestion() bool {
	if e[ours] == nil || e[theirs] == nil || e[ours].stage() != waiting || e[theirs].stage() == waiting {
		return false
	}
	box, _, _, _ := e.wording()
	return box == e[ours].box
}

// mergeText merges the words as one value and each trailing field as another,
// so that a rewording and a claim do not conflict.
func mergeText(was, our, their string) (string, bool) {
	if text, ok := pick(was, our, their); ok {
		return text, true
	}
	var words [3]string
	var values [3]map[string]string
	var names []string
	for s, text := range []string{was, our, their} {
		var trailing []fields.Trailing
		if words[s], trailing = fields.Cut(text); len(trailing) > 0 {
			trailing = append(trailing, fields.Trailing{Name: "space", Text: text[len(strings.TrimRight(text, " \t")):]})
		}
		values[s] = map[string]string{}
		// A new field goes ahead of the one that follows it on its side, since some must end the line.
		place := len(names)
		for _, field := range slices.Backward(trailing) {
			if known := slices.Index(names, field.Name); known >= 0 {
				place = known
			} else {
				names = slices.Insert(names, place, field.Name)
			}
			values[s][field.Name] = field.Text + values[s][field.Name]
		}
	}
	text, merged := pick(words[base], words[ours], words[theirs])
	for _, name := range names {
		value, ok := pick(values[base][name], values[ours][name], values[theirs][name])
		text, merged = text+value, merged && ok
	}
	return text, merged
}
