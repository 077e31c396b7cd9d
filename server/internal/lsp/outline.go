package lsp

import (
	"bytes"
	"iter"
	"slices"

	"ticklist/server/internal/mdtext"
	"ticklist/server/internal/service"
	"ticklist/server/internal/todo"
	"ticklist/server/internal/workspace"
	"ticklist/shared"
)

// An outline is one list as the tree shows it.
type outline struct {
	list     workspace.List
	doc      *todo.Doc
	refs     []string // by section
	filter   string
	query    query
	hideDone bool
	// emptied are the sections that the person has moved a task out of, and may want to move it back to.
	emptied []string
}

func (s *server) outline(snap service.Snapshot, narrowing shared.Narrowing) outline {
	q := parseQuery(narrowing.Filter, true)
	s.mu.Lock()
	emptied := s.emptied[snap.List.Path]
	s.mu.Unlock()
	return outline{snap.List, snap.Doc, snap.Doc.SectionRefs(), narrowing.Filter, q, narrowing.HideDone && !q.asksForClosed(), emptied}
}

func (o outline) address(section, task string) address {
	return address{file: o.list.Link, section: section, task: task, filter: o.filter}
}

// level gives nothing for a row that is gone.
func (o outline) level(at address) level {
	var tasks []todo.Task
	var sections []todo.Section
	if task, found := o.doc.ByID(at.task); found {
		tasks = o.shown(task.Subtasks())
	} else if index := slices.Index(o.refs, at.section); at.section != "" && index >= 0 {
		tasks, sections = o.under(o.doc.Sections()[index])
	} else if at.task == "" && at.section == "" {
		tasks, sections = o.under(o.top())
	}
	at.filter = o.filter
	return o.levelOf(at, tasks, sections)
}

func (o outline) levelOf(at address, tasks []todo.Task, sections []todo.Section) level {
	open := o.openAmong(sections)
	return level{at, len(tasks) + len(sections), func(i int) shared.TreeNode {
		if nth := i - len(tasks); nth >= 0 {
			return o.sectionRow(sections[nth], open[nth])
		}
		return o.taskRow(tasks[i])
	}}
}

// openAmong says which sections start out open: those with work or matches, or in a long list the first of them.
func (o outline) openAmong(sections []todo.Section) []bool {
	open, rows := make([]bool, len(sections)), 0
	for i, section := range sections {
		if o.filter != "" {
			open[i], rows = true, rows+o.matches(section.Tasks())
		} else if open[i] = some(section.Tasks(), isWork); open[i] && o.doc.Len() > openUpTo {
			break
		}
		if rows > openUpTo {
			break
		}
	}
	return open
}

// wayTo gives the rows from the top of the list down to a task, or none if it is hidden.
func (o outline) wayTo(task todo.Task) []shared.TreeNode {
	if !o.shows(task) {
		return nil
	}
	if parent, nested := task.Parent(); nested {
		siblings := o.shown(parent.Subtasks())
		return append(o.wayTo(parent), o.levelOf(o.address("", parent.ID()), siblings, nil).wayTo(slices.Index(siblings, task))...)
	}
	section, _ := task.Section()
	return o.wayInto(section, func(tasks []todo.Task, _ []todo.Section) int { return slices.Index(tasks, task) })
}

func (o outline) wayInto(section todo.Section, nth func([]todo.Task, []todo.Section) int) (way []shared.TreeNode) {
	at := o.address("", "")
	if section != o.top() {
		outer, _ := section.Parent()
		at.section = o.refs[section.Index()]
		way = o.wayInto(outer, func(tasks []todo.Task, sections []todo.Section) int {
			return len(tasks) + slices.Index(sections, section)
		})
	}
	tasks, sections := o.under(section)
	return append(way, o.levelOf(at, tasks, sections).wayTo(nth(tasks, sections))...)
}

// top is a title above everything else, which is the list's name and no branch, or else the zero Section.
func (o outline) top() todo.Section {
	all := o.doc.Sections()
	if len(all) > 0 && all[0].Level() == 1 && all[0].Len() == o.doc.Len() &&
		!slices.ContainsFunc(all[1:], func(other todo.Section) bool { return other.Level() == 1 && o.isPlaceToDrop(other) }) {
		return all[0]
	}
	return todo.Section{}
}

// under gives what stands directly under a heading, or under none for the zero Section.
func (o outline) under(parent todo.Section) (tasks []todo.Task, sections []todo.Section) {
	inside := o.doc.Tasks()
	if parent != (todo.Section{}) {
		inside = parent.Tasks()
	}
	for task := range inside {
		if section, _ := task.Section(); section != parent {
			break
		}
		if task.Depth() == 0 && o.shows(task) {
			tasks = append(tasks, task)
		}
	}
	for _, section := range o.doc.Sections() {
		if outer, _ := section.Parent(); outer == parent && (some(section.Tasks(), o.passes) || o.isPlaceToDrop(section)) {
			sections = append(sections, section)
		}
	}
	return tasks, sections
}

// isPlaceToDrop keeps a section without tasks in sight if it, or one inside it, is a lane and not a heading of prose.
func (o outline) isPlaceToDrop(section todo.Section) bool {
	if o.filter != "" {
		return false
	}
	source := o.doc.Source()
	for _, inner := range o.doc.Sections()[section.Index():] {
		span := inner.Span()
		if span.Start >= section.Span().End {
			break
		}
		body := source[min(mdtext.LineEnd(source, span.Start), span.End):span.End]
		if len(bytes.Trim(body, " \t\r\n-=")) == 0 || slices.Contains(o.emptied, o.refs[inner.Index()]) {
			return true
		}
	}
	return false
}

func (o outline) passes(task todo.Task) bool {
	return (!o.hideDone || task.Status() != todo.Done) && o.query.matches(task)
}

// shows keeps a task for the sake of one inside it.
func (o outline) shows(task todo.Task) bool { return o.passes(task) || some(task.Subtasks(), o.shows) }

func (o outline) shown(tasks iter.Seq[todo.Task]) []todo.Task {
	return slices.DeleteFunc(slices.Collect(tasks), func(task todo.Task) bool { return !o.shows(task) })
}

func (o outline) matches(tasks iter.Seq[todo.Task]) (count int) {
	for task := range tasks {
		if o.passes(task) {
			count++
		}
	}
	return count
}

func isWork(task todo.Task) bool { return task.Status() != todo.Done && !task.Aside() }

func some(tasks iter.Seq[todo.Task], wanted func(todo.Task) bool) bool {
	for task := range tasks {
		if wanted(task) {
			return true
		}
	}
	return false
}
