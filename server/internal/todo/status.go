package todo

import (
	"strings"
	"time"

	"ticklist/server/internal/fields"
	"ticklist/server/internal/mdtext"
)

// Status is how far a task has come by the list's own text.
type Status int

// Other stands for the marks on whose meaning tools disagree. Waiting is one kind of Other, and Dropped one kind of
// Done: only ExactStatus tells them apart.
const (
	Open Status = iota
	Doing
	Done
	Other
	Waiting
	Dropped
)

func (s Status) String() string {
	return [...]string{"open", "doing", "done", "other", "waiting", "dropped"}[s]
}

// ParseStatus reads one of the statuses that Ticklist writes.
func ParseStatus(name string) (Status, error) {
	for _, status := range []Status{Open, Doing, Done, Waiting, Dropped} {
		if strings.EqualFold(name, status.String()) {
			return status, nil
		}
	}
	return Open, Refuse("%q is not a status. Use open, doing, waiting, done or dropped.", mdtext.Excerpt(name))
}

// mark is the character inside a box.
type mark uint16

const noBox mark = 0

func markFor(status Status) mark {
	return [...]mark{Open: ' ', Doing: '/', Done: 'x', Waiting: '?', Dropped: 'x'}[status]
}

func (m mark) String() string { return string(rune(m)) }

func (m mark) box() string { return "[" + m.String() + "]" }

func statusOf(m mark) Status {
	switch m {
	case ' ', '\u00a0':
		return Open
	case '/':
		return Doing
	case 'x', 'X', '✓', '√':
		return Done
	case '?':
		return Waiting
	case '-':
		return Dropped
	}
	return Other
}

// Status is Open, Doing, Other, or Done for any task that is closed.
func (t Task) Status() Status {
	switch status := t.ExactStatus(); status {
	case Waiting:
		return Other
	case Dropped:
		return Done
	default:
		return status
	}
}

// ExactStatus may also be Waiting or Dropped. A dropped task takes its unfinished subtasks along.
func (t Task) ExactStatus() Status {
	own := t.OwnStatus()
	for outer, ok := t.Whole(); ok && own != Done; outer, ok = outer.Whole() {
		if outer.droppedItself() {
			return Dropped
		}
	}
	return own
}

// OwnStatus leaves the tasks around this one out of account.
func (t Task) OwnStatus() Status {
	if t.droppedItself() {
		return Dropped
	}
	return t.markStatus()
}

func (t Task) droppedItself() bool {
	return t.Boxed() && (t.is(isStruck) || t.doc.statusOf(t.item().mark) == Dropped)
}

// markStatus is what the box says, or the lane of an unticked card. A plain task is done when it is struck through or under "Done".
func (t Task) markStatus() Status {
	if m := t.item().mark; m != noBox && statusOf(m) != Open {
		return t.doc.statusOf(m)
	}
	switch lane := t.lane(); {
	case lane == doneLane || !t.Boxed() && (t.is(isStruck) || t.UnderDone()):
		return Done
	case lane == doingLane && t.Depth() == 0:
		return Doing
	}
	return Open
}

// BoxStatus is one of the four statuses that programs know, which go by the box and take no notice of a stroke.
func (t Task) BoxStatus() Status { return min(t.markStatus(), Other) }

// Dropped reports whether the task was closed without being done.
func (t Task) Dropped() bool { return t.ExactStatus() == Dropped }

// Waiting reports whether the task needs a person. Its last note is the question.
func (t Task) Waiting() bool { return t.ExactStatus() == Waiting }

// Overdue reports whether the task is work that is past its date, and closed neither here nor on another branch.
func (t Task) Overdue() bool {
	if !t.is(hasDate) {
		return false
	}
	due, ok := readDate(fields.Of(t.text()).Due)
	if !ok || due >= t.doc.setting.Today || t.Status() == Done || t.Aside() {
		return false
	}
	there, _ := t.Elsewhere()
	return there.State != Done.String() && there.State != Dropped.String()
}

// readDate gives a date in the form that sorts, if there is such a day.
func readDate(value string) (string, bool) {
	day, err := time.Parse("2006-1-2", value)
	return day.Format(time.DateOnly), err == nil
}

// LastNote is the last line of the task's notes, without a bullet. A question keeps the few lines that follow it, such as its choices.
func (t Task) LastNote() string {
	const questionLines = 8
	lines := strings.Split(t.Notes(), "\n")
	from := len(lines) - 1
	for i := from; t.Waiting() && i >= max(len(lines)-questionLines, 0); i-- {
		if strings.ContainsAny(lines[i], "?？") || strings.HasSuffix(lines[i], ":") {
			from = i
			break
		}
	}
	last := strings.TrimSpace(strings.Join(lines[from:], " "))
	return strings.TrimSpace(last[mdtext.MarkerLength([]byte(last)):])
}
