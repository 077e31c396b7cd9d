package todo

import (
	"fmt"
	"iter"
	"strings"

	"ticklist/server/internal/mdtext"
)

// NextRequest finishes one task and asks for the next. Every field is optional.
type NextRequest struct {
	Finish  string // a keyword
	Note    string // for the finished task
	Section string
	Owner   string
}

// NextOutcome is the outcome of a NextRequest. Its tasks are those of the document after it.
type NextOutcome struct {
	Finished, Claimed *Task
	Resumed           bool   // Claimed was the owner's already
	Idle              string // why nothing was claimed
}

// Next marks a task done and claims the next ready one, as one change. An
// owner who still has a task in progress gets that one again.
func (d *Doc) Next(h NextRequest) (Change, NextOutcome, error) {
	owner, err := cleanOwner(h.Owner)
	if err != nil {
		return Change{}, NextOutcome{}, err
	}
	w := d.draft()
	var concerned []int
	if h.Finish != "" {
		t, err := d.findFor("finish", h.Finish)
		if err != nil {
			return Change{}, NextOutcome{}, err
		}
		finishing := Revision{Status: Done.String(), Note: h.Note}
		if note := strings.TrimSpace(h.Note); t.Status() == Done && sameWords(lastBytes(t.Notes(), len(note)), note) {
			finishing.Note = "" // a retry
		}
		if err := w.revise(t.index, finishing); err != nil {
			return Change{}, NextOutcome{}, err
		}
		concerned = append(concerned, t.index)
	} else if strings.TrimSpace(h.Note) != "" {
		return Change{}, NextOutcome{}, Refuse("The note is for the task being finished, but none was named. Give finish too, or add the note by updating the task.")
	}
	var out NextOutcome
	claimed, err := w.claim(owner, h.Section, &out)
	if err != nil {
		return Change{}, NextOutcome{}, err
	}
	if out.Idle == "" {
		concerned = append(concerned, claimed)
	}
	change := w.finish(concerned...)
	if h.Finish != "" {
		out.Finished = &change.Tasks[0]
	}
	if out.Idle == "" {
		out.Claimed = &change.Tasks[len(change.Tasks)-1]
	}
	return change, out, nil
}

func lastBytes(text string, n int) string { return text[max(len(text)-n, 0):] }

// claim gives the index of the owner's next task, or says in out why there is none.
func (w *draft) claim(owner, section string, out *NextOutcome) (int, error) {
	tasks, err := w.doc.tasksIn(section)
	if err != nil {
		return 0, err
	}
	// An owner who has split a claimed task works through the parts first.
	held, ok := first(tasks, func(t Task) bool {
		return owner != "" && t.Status() == Doing && mdtext.Fold(t.owner()) == mdtext.Fold(owner) && !some(t.Subtasks(), notDone)
	})
	if ok {
		out.Resumed = true
		return held.index, nil
	}
	candidates, _ := w.doc.Candidates(section)
	ready, ok := first(candidates, func(t Task) bool { return t.ready(owner, section != "") })
	if !ok {
		out.Idle = whyIdle(tasks, owner, section != "")
		return 0, nil
	}
	claiming := Revision{Status: Doing.String()}
	if owner != "" {
		claiming.Owner = &owner
	}
	return ready.index, w.revise(ready.index, claiming)
}

// whyIdle says what stands in the way of each task that is left.
func whyIdle(tasks iter.Seq[Task], owner string, sectionNamed bool) string {
	const shown = 6
	var reasons []string
	total, left, bullets := 0, 0, 0
	for t := range tasks {
		total++
		switch {
		case t.Status() == Done || t.text() == "":
		case !sectionNamed && t.Aside() && t.Status() != Other:
			bullets++
		case t.Status() == Open && some(t.Subtasks(), notDone):
		default:
			if left++; left <= shown {
				reasons = append(reasons, fmt.Sprintf("%s %q %s", t.ID(), mdtext.Excerpt(t.Title()), t.obstacle(owner)))
			}
		}
	}
	if left > shown {
		reasons = append(reasons, fmt.Sprintf("and %d more", left-shown))
	}
	switch {
	case total == 0:
		return "There are no tasks."
	case left > 0:
		return "Nothing is ready: " + strings.Join(reasons, "; ") + "."
	case bullets > 0:
		return fmt.Sprintf("All done, but for plain bullets (%d). Name their section to be handed them, or set one to doing.", bullets)
	}
	return "All done."
}

func (t Task) obstacle(owner string) string {
	blockers := t.Blockers()
	switch {
	case t.Status() == Other:
		return "is marked " + t.item().mark.box()
	case t.Holder() != "" && (t.Status() == Doing || !t.freeFor(owner)):
		return "is claimed by @" + mdtext.Excerpt(t.Holder())
	case t.Status() == Doing:
		return "is in progress"
	case len(blockers) == 0:
		return "is under a task that is done"
	}
	return "is blocked by " + blockers[0].String()
}
