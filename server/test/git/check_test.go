package git

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ticklist/server/internal/todo"
)

// check compares a merge with plain arithmetic, which knows nothing of how it
// was made: each fact must occur as often as in ours, plus theirs, minus base.
func (p *pair) check(result []byte) error {
	merged, err := todo.Parse(result)
	if err != nil {
		return err
	}
	missing := map[string]int{}
	p.countFacts(missing, p.sides[0], 1)
	p.countFacts(missing, p.sides[1], 1)
	p.countFacts(missing, p.base, -1)
	p.countFacts(missing, merged, -1)
	var faults []error
	for fact, count := range missing {
		if count > 0 {
			faults = append(faults, fmt.Errorf("lost: %s", fact))
		} else if count < 0 {
			faults = append(faults, fmt.Errorf("doubled or invented: %s", fact))
		}
	}
	for side := range p.sides {
		faults = append(faults, p.checkOrder(side, merged))
	}
	return errors.Join(faults...)
}

func (p *pair) countFacts(counts map[string]int, doc *todo.Doc, weight int) {
	for task := range doc.Tasks() {
		title := p.title(task)
		counts["task ["+task.Mark()+"] "+task.Text()] += weight
		counts[title+" in "+p.place(task)] += weight
		for note := range strings.Lines(task.Notes()) {
			if note = strings.TrimSpace(note); note != "" {
				counts["note of "+title+": "+note] += weight
			}
		}
	}
	number := 0
	for line := range strings.Lines(strings.TrimPrefix(string(doc.Source()), "\uFEFF")) {
		number++
		if _, inTask := doc.TaskAt(number); !inTask && strings.Trim(line, "> \t\r\n") != "" {
			counts["line "+strings.TrimRight(line, "\r\n")] += weight
		}
	}
}

// checkOrder wants the tasks that the other side left alone in this side's order.
func (p *pair) checkOrder(side int, merged *todo.Doc) error {
	order := func(doc *todo.Doc) map[string][]string {
		byPlace := map[string][]string{}
		for task := range doc.Tasks() {
			place := p.place(task)
			byPlace[place] = append(byPlace[place], p.title(task))
		}
		return byPlace
	}
	others := map[string]bool{}
	for task := range p.base.Tasks() {
		if owner, taken := p.owners[task.ID()]; taken && owner != side {
			others[p.title(task)] = true
		}
	}
	got := order(merged)
	for place, want := range order(p.sides[side]) {
		notMine := func(title string) bool {
			return others[title] || !slices.Contains(want, title)
		}
		mine := slices.DeleteFunc(slices.Clone(want), notMine)
		if found := slices.DeleteFunc(got[place], notMine); !slices.Equal(found, mine) {
			return fmt.Errorf("the order in %s is %q, want %q", place, found, mine)
		}
	}
	return nil
}

// title is a task's title in base, so that a rewording does not change facts about other tasks.
func (p *pair) title(task todo.Task) string {
	title := task.Title()
	return cmp.Or(p.oldTitle[title], title)
}

func (p *pair) place(task todo.Task) string {
	if parent, nested := task.Parent(); nested {
		return "task " + p.title(parent)
	}
	if section, ok := task.Section(); ok {
		return "section " + section.Title()
	}
	return "the top"
}
