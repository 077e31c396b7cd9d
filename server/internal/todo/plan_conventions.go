package todo

import (
	"bytes"
	"path"
	"slices"
	"strings"
)

// A convention is how one tool, or one habit, writes a plan. Its zero value is a general list.
type convention struct {
	fits func(clues) bool
	// isTask is the plan's own form of task. Where there is one, what stands in no such task is aside.
	isTask func(Task) bool
	// number gives new tasks their texts, by index. beside is the task that their place was given by, if any.
	number  func(added []Task, beside Task) map[int]string
	bullets bulletRule
	doing   mark // where it is not "/"
	ordered bool // tasks wait for those above them, and phases for earlier ones
	flat    bool // "2.1" belongs to "2.", and a heading can make its tasks optional
	lanes   bool // a heading gives the status and the order
}

// bulletRule says where bullets without a box are work.
type bulletRule uint8

const (
	unlessBoxesLead  bulletRule = iota // where they outnumber the boxes, or no box is open
	whereNoBoxesWere                   // where the only boxes are those that claiming and ticking them gave
	never
)

// conventions are tried in order, and the first that fits a list is its own.
func conventions() []convention {
	return []convention{
		{ // Obsidian Kanban
			fits: func(c clues) bool {
				return c.at("kanban.md") || bytes.Contains(c.doc.src[:c.doc.body], []byte("kanban-plugin:"))
			},
			bullets: whereNoBoxesWere, lanes: true,
		},
		{ // spec-kit
			fits: func(c clues) bool {
				return c.taskNumbers > 0 && c.at("specs/*/tasks.md") || c.mostly(c.taskNumbers) && (c.parallel > 0 || c.hasHeading(Section.isPhase))
			},
			isTask: func(t Task) bool { return t.is(hasTaskNumber) }, number: nextTaskNumbers, bullets: never, ordered: true,
		},
		{ // superpowers
			fits: func(c clues) bool {
				return c.mostly(c.steps) && (c.boldSteps > 0 || c.at("plans/*")) || c.boldSteps > 1 && c.at("plans/*")
			},
			isTask: func(t Task) bool { return t.is(isStep) }, number: nextSteps, bullets: never, ordered: true,
		},
		{ // BMAD
			fits:   func(c clues) bool { return c.boxes > 0 && c.hasHeading(Section.isStoryTasks) },
			isTask: func(t Task) bool { return t.under(Section.isStoryTasks) }, bullets: never,
		},
		{ // Kiro
			fits: func(c clues) bool {
				return c.boxes > 0 && c.at(".kiro/specs/*/tasks.md") || c.mostly(c.dotted) && bytes.Contains(c.doc.src, []byte("_Requirements:"))
			},
			number: nextDotted, bullets: never, flat: true, doing: '-',
		},
		{ // OpenSpec, and any other plan that numbers its tasks 1.1, 1.2
			fits:   func(c clues) bool { return c.mostly(c.dotted) && (c.dotted > 1 || c.at("changes/*/tasks.md")) },
			number: nextDotted, bullets: never, flat: true,
		},
		{ // a plan or a roadmap in prose, as Ralph writes one
			fits: func(c clues) bool {
				return c.at("*plan*") || c.at("roadmap*") || c.at("plans/*") || c.at("stories/*") || c.at("specs/*/*") || c.at("changes/*/*")
			},
			bullets: whereNoBoxesWere,
		},
	}
}

// clues are what a convention is chosen by. The counts are of boxes that are inside no other box.
type clues struct {
	doc                                                    *Doc
	boxes, taskNumbers, parallel, steps, boldSteps, dotted int
}

func (d *Doc) convention() *convention {
	return d.kind.get(func() *convention {
		c := clues{doc: d}
		for i := 0; i < len(d.items); i++ {
			if it := &d.items[i]; it.mark != noBox {
				c.count(it.flags)
				i += int(it.descendants)
			}
		}
		for _, known := range conventions() {
			if known.fits(c) {
				return &known
			}
		}
		return &convention{}
	})
}

func (c *clues) count(flags itemFlags) {
	c.boxes++
	c.taskNumbers += min(int(flags&hasTaskNumber), 1)
	c.parallel += min(int(flags&isParallel), 1)
	c.steps += min(int(flags&isStep), 1)
	c.boldSteps += min(int(flags&isBoldStep), 1)
	c.dotted += min(int(flags&isDotted), 1)
}

func (c clues) mostly(n int) bool { return 2*n > c.boxes }

// at reports whether the list's path ends as a pattern does.
func (c clues) at(pattern string) bool {
	parts := strings.Split(strings.ToLower(c.doc.setting.Path), "/")
	matches, _ := path.Match(pattern, path.Join(parts[max(len(parts)-strings.Count(pattern, "/")-1, 0):]...))
	return matches
}

func (c clues) hasHeading(test func(Section) bool) bool {
	return slices.ContainsFunc(c.doc.Sections(), test)
}

// under reports whether any section around the task passes a test.
func (t Task) under(test func(Section) bool) bool {
	for section, ok := t.Section(); ok; section, ok = section.Parent() {
		if test(section) {
			return true
		}
	}
	return false
}

func (s Section) isPhase() bool {
	counted, _ := cutOrdinal(bareTitle(s.Title()))
	return counted == "phase"
}

func (s Section) isStoryTasks() bool {
	return s.heading().role == work && strings.Contains(strings.ToLower(s.Title()), "subtasks")
}

// IsBoard reports whether the list is an Obsidian Kanban board.
func (d *Doc) IsBoard() bool { return d.convention().lanes }

// markFor is the mark that this list has for a status.
func (d *Doc) markFor(status Status) mark {
	if status == Doing && d.convention().doing != noBox {
		return d.convention().doing
	}
	return markFor(status)
}

// statusOf is what a mark means in this list.
func (d *Doc) statusOf(m mark) Status {
	if m == '-' && d.convention().doing == m {
		return Doing
	}
	return statusOf(m)
}

// lane is that of a card on a board. Any other task is in the lane of what is to do.
func (t Task) lane() lane {
	if !t.doc.IsBoard() {
		return toDoLane
	}
	section, ok := t.Section()
	if !ok {
		return toDoLane
	}
	return t.doc.lanes.get(func() (lanes []lane) {
		for _, s := range t.doc.Sections() {
			from, to := s.own()
			// The board writes this line in a lane that completes its cards.
			if lanes = append(lanes, laneOf(s.Title())); bytes.HasPrefix(bytes.TrimSpace(t.doc.src[from:to]), []byte("**Complete**")) {
				lanes[s.index] = doneLane
			}
		}
		return lanes
	})[section.index]
}
