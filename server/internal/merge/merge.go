// Package merge merges two versions of a list task by task. It works on bytes
// alone and must never know files, git or who made a change.
//
// Each version becomes a tree of lines (outline.go). Lines that are the same
// heading, task or prose in several versions share an entry (match.go,
// rename.go). The entries are put in order (order.go), kept, dropped or marked
// as conflicts (plan.go), and written (line.go, write.go).
package merge

import (
	"bytes"
	"errors"

	"ticklist/server/internal/todo"
)

// ErrTangled means that the changes cannot be told apart by task, as when each
// side moved a task under the other. A merge by line is then the honest answer.
var ErrTangled = errors.New("the changes cannot be merged task by task")

// Result is a merged list. Each conflict stands in Data between git's markers.
type Result struct {
	Data           []byte
	TaskConflicts  int
	ProseConflicts int
}

// Conflicts counts the marked places.
func (r Result) Conflicts() int { return r.TaskConflicts + r.ProseConflicts }

// side names one of the three versions.
type side int

const (
	base side = iota
	ours
	theirs
)

func (s side) other() side { return ours + theirs - s }

// entry is one line across the versions; it is nil in those that lack the line.
type entry [3]*node

// Lists merges the changes from baseData to theirData into ourData. Conflict
// markers are markerSize characters long.
func Lists(baseData, ourData, theirData []byte, markerSize int) (Result, error) {
	switch {
	case bytes.Equal(baseData, ourData):
		return Result{Data: theirData}, nil
	case bytes.Equal(baseData, theirData), bytes.Equal(ourData, theirData):
		return Result{Data: ourData}, nil
	}
	whole, err := parseAll([3][]byte{baseData, ourData, theirData})
	if err != nil {
		return Result{}, err
	}
	if result, ok := mergeAboveFooter(whole, markerSize); ok {
		return result, nil
	}
	return mergeLines(whole, markerSize)
}

func parseAll(texts [3][]byte) (docs [3]*todo.Doc, err error) {
	for s, text := range texts {
		if docs[s], err = todo.Parse(text); err != nil {
			return docs, err
		}
	}
	return docs, nil
}

func mergeLines(docs [3]*todo.Doc, markerSize int) (Result, error) {
	var versions [3]*outline
	for s, doc := range docs {
		var err error
		if versions[s], err = readOutline(doc, side(s)); err != nil {
			return Result{}, err
		}
	}
	match(versions[base], versions[ours])
	match(versions[base], versions[theirs])
	matchAdditions(versions[ours], versions[theirs])

	p := planner{planned: map[*entry]bool{}}
	root := p.merge(versions[base].root.entry)
	if p.tangled || p.missesAny(versions) {
		return Result{}, ErrTangled
	}
	w := newWriter(versions, markerSize)
	result := w.write(root)
	if result.Conflicts() == 0 && !w.readsBack(result.Data) {
		return Result{}, ErrTangled
	}
	return result, nil
}

// pick is the three-way merge of one value. Where both sides changed it
// differently, it returns ours and false.
func pick[T comparable](was, our, their T) (T, bool) {
	if our == was {
		return their, true
	}
	return our, their == was || their == our
}

// prefer is pick for layout, where either answer will do.
func prefer[T comparable](was, our, their T) T {
	value, _ := pick(was, our, their)
	return value
}

// merged is prefer over those versions of e for which get has a value.
func (e *entry) merged(get func(*node) (string, bool)) (string, bool) {
	var values [3]string
	var has [3]bool
	for s, n := range e {
		if n != nil {
			values[s], has[s] = get(n)
		}
	}
	switch {
	case has[base] && has[ours] && has[theirs]:
		return prefer(values[base], values[ours], values[theirs]), true
	case has[ours]:
		return values[ours], true
	case has[theirs]:
		return values[theirs], true
	}
	return values[base], has[base]
}

// some returns a version of e, for what all its versions have in common.
func (e *entry) some() *node {
	for _, s := range []side{ours, theirs} {
		if e[s] != nil {
			return e[s]
		}
	}
	return e[base]
}
