package todo

import (
	"fmt"
)

// Refusal is an error that left the list as it was. Reason says what to do next.
type Refusal struct {
	Reason     string
	Candidates []Task // the tasks that a keyword could have meant
	More       int    // how many further candidates there are
}

func (r *Refusal) Error() string { return r.Reason }

// Refuse builds a Refusal without candidates.
func Refuse(format string, args ...any) *Refusal {
	return &Refusal{Reason: fmt.Sprintf(format, args...)}
}

const maxCandidates = 8

func (r *Refusal) offering(tasks []Task) *Refusal {
	shown := min(len(tasks), maxCandidates)
	r.Candidates, r.More = tasks[:shown], len(tasks)-shown
	return r
}
