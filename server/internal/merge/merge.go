// Package merge merges two versions of a list task by task. It works on bytes
// alone and must never know files, git or who made a change.
//
// Each version becomes a tree of lines (outline.go). Lines that are the same
// heading, task or prose in several versions share an entry (link.go). The
// entries are put in order (order.go), kept, dropped or marked as conflicts
// (plan.go), written (line.go, write.go) and read back (check.go).
package merge

import (
	"bytes"
	"errors"

	"ticklist/server/internal/todo"
)

// ErrTangled means that the changes cannot be told apart by task, as when each
// side moved a task under the other.
var ErrTangled = errors.New("the changes cannot be merged task by task")

// Result is a merged list. Each conflict stands in Data between git's markers.
type Result struct {
	Data           []byte
	TaskConflicts  int
	ProseConflicts int
	missed         []Miss // where a side was favoured
}

// Options say what becomes of a conflict.
type Options struct {
	MarkerSize int
	ShowBase   bool // as git's diff3 style does
	Favor      Side // settles each conflict for Ours or Theirs, with no markers
	typing     bool // an indented blank line is the start of a note
}

// Conflicts counts the marked places.
func (r Result) Conflicts() int { return r.TaskConflicts + r.ProseConflicts }

// Side names one of the three versions.
type Side = side

type side uint8

const (
	base side = iota
	ours
	theirs
)

// The sides that can be favoured.
const (
	Neither = base
	Ours    = ours
	Theirs  = theirs
)

func (s side) other() side { return ours + theirs - s }

// entry is one line across the versions; it is nil in those that lack the line.
type entry [3]*node

// Lists merges the changes from baseData to theirData into ourData.
func Lists(baseData, ourData, theirData []byte, options Options) (Result, error) {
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
	if result, ok := mergeAboveFooter(whole, options); ok {
		return result, nil
	}
	return mergeLines(whole, options)
}

func parseAll(texts [3][]byte) (docs [3]*todo.Doc, err error) {
	for s, text := range texts {
		if docs[s], err = todo.Parse(text); err != nil {
			return docs, err
		}
	}
	return docs, nil
}

func mergeLines(docs [3]*todo.Doc, options Options) (Result, error) {
	var versions [3]*outline
	for s, doc := range docs {
		var err error
		if versions[s], err = readOutline(doc, side(s), options.typing); err != nil {
			return Result{}, err
		}
	}
	linkToBase(versions[base], versions[ours])
	linkToBase(versions[base], versions[theirs])
	joinAdditions(versions)
	if hingesOnNamesakes(versions) {
		return Result{}, ErrTangled
	}
	keepOpenWorkInSight(versions)

	p := planner{planned: map[*entry]bool{}, Options: options}
	root := p.merge(versions[base].root.entry)
	if p.tangled || p.missesAny(versions) {
		return Result{}, ErrTangled
	}
	w := newWriter(versions, options)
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
