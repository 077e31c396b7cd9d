package lsp

import (
	"context"
	"fmt"
	"iter"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"ticklist/server/internal/todo"
	"ticklist/server/internal/view"
	"ticklist/shared"
)

const (
	// The editor redraws every open row after each change, so a longer level continues in folded pages.
	pageSize = 100
	// In a longer list, only the way to the first unfinished section starts out open.
	openUpTo = 300
)

// An address is what a row's id says: all that is needed to find its children, in whatever the list has become.
type address struct {
	file, section, task string
	from                int // the first row of a page
}

func (a address) String() string {
	return url.Values{"f": {a.file}, "s": {a.section}, "t": {a.task}, "p": {strconv.Itoa(a.from)}}.Encode()
}

func parseAddress(id string) address {
	values, _ := url.ParseQuery(id)
	from, _ := strconv.Atoi(values.Get("p"))
	return address{values.Get("f"), values.Get("s"), values.Get("t"), max(from, 0)}
}

func (s *server) Tree(ctx context.Context, params shared.TreeParams) ([]shared.TreeNode, error) {
	at := parseAddress(params.Parent)
	if params.Parent == "" {
		lists, _ := s.Lists(ctx, shared.ListsParams{})
		existing := slices.DeleteFunc(slices.Clone(lists), func(list shared.EditorList) bool { return !list.Exists })
		if len(s.service.Workspace().Roots()) == 1 || len(existing) == 0 {
			lists = existing
		}
		if len(lists) != 1 {
			return s.listRows(ctx, lists), nil
		}
		at.file = lists[0].File
	}
	snap, err := s.read(ctx, at.file)
	if err != nil {
		return []shared.TreeNode{problemRow(at.file, err.Error())}, nil
	}
	rows := outline{at.file, snap.Doc, params.HideDone, snap.Doc.SectionRefs()}.rows(at)
	if line := snap.Doc.Conflict(); line > 0 && at == (address{file: at.file}) {
		rows = slices.Insert(rows, 0, conflictRow(at.file, line))
	}
	return rows, nil
}

func (s *server) listRows(ctx context.Context, lists []shared.EditorList) []shared.TreeNode {
	rows, folders := []shared.TreeNode{}, len(s.service.Workspace().Roots())
	for i, list := range lists {
		row := shared.TreeNode{
			ID: address{file: list.File}.String(), Kind: "list", Target: shared.Target{File: list.File},
			Label: list.Name, Description: "no tasks yet", Tooltip: list.File, Expanded: i < folders,
		}
		if snap, err := s.read(ctx, list.File); err != nil {
			row.Description, row.Children = "cannot be read", true
		} else if snap.Doc.Conflict() > 0 {
			row.Description, row.Children = inConflict, true
		} else if snap.Doc.Len() > 0 {
			row.Description, row.Children = view.ProgressOf(snap.Doc).String(), true
		}
		rows = append(rows, row)
	}
	return rows
}

func problemRow(file, message string) shared.TreeNode {
	return shared.TreeNode{
		ID: address{file: file, from: -1}.String(), Kind: "problem", Target: shared.Target{File: file, Line: 1},
		Label: message, Tooltip: message,
	}
}

const inConflict = "git conflict"

func conflictRow(file string, line int) shared.TreeNode {
	row := problemRow(file, "Unresolved git conflict: both sides are shown")
	row.ID, row.Target.Line = address{file: file, from: -2}.String(), line
	return row
}

// An outline is one list as the tree shows it.
type outline struct {
	file     string
	doc      *todo.Doc
	hideDone bool
	refs     []string // by section
}

func sectionPath(section todo.Section) string {
	return strings.Join(section.Path(), todo.PathSeparator)
}

// rows builds only the page that was asked for.
func (o outline) rows(at address) []shared.TreeNode {
	tasks, sections := o.children(at)
	count, rows := len(tasks)+len(sections), []shared.TreeNode{}
	unfinished := slices.IndexFunc(sections, func(section todo.Section) bool { return anyToDo(section.Tasks()) })
	for i := at.from; i < min(count, at.from+pageSize); i++ {
		if nth := i - len(tasks); nth < 0 {
			rows = append(rows, o.taskRow(tasks[i]))
		} else {
			rows = append(rows, o.sectionRow(sections[nth], nth == unfinished))
		}
	}
	if at.from > 0 {
		return rows
	}
	for at.from = pageSize; at.from < count; at.from += pageSize {
		rows = append(rows, shared.TreeNode{
			ID: at.String(), Kind: "page", Target: shared.Target{File: o.file}, Children: true,
			Label: fmt.Sprintf("%d–%d", at.from+1, min(count, at.from+pageSize)),
		})
	}
	if count == 0 && o.doc.Len() > 0 && at.section == "" && at.task == "" {
		rows = append(rows, shared.TreeNode{
			ID: address{file: o.file, from: -1}.String(), Kind: "note", Target: shared.Target{File: o.file}, Label: "All done",
		})
	}
	return rows
}

// children gives nothing for a row that is gone.
func (o outline) children(at address) ([]todo.Task, []todo.Section) {
	switch {
	case at.task != "":
		if task, found := o.doc.ByID(at.task); found {
			return o.shown(task.Subtasks()), nil
		}
	case at.section != "":
		if index := slices.Index(o.refs, at.section); index >= 0 {
			section := o.doc.Sections()[index]
			return o.under(section, section.Tasks())
		}
	default:
		// A title above everything else is the list's name, and no branch.
		if all := o.doc.Sections(); len(all) > 0 && all[0].Level() == 1 && all[0].Len() == o.doc.Len() {
			return o.under(all[0], all[0].Tasks())
		}
		return o.under(todo.Section{}, o.doc.Tasks())
	}
	return nil, nil
}

// under gives what stands directly under a heading, or under none for the zero Section.
func (o outline) under(parent todo.Section, inside iter.Seq[todo.Task]) ([]todo.Task, []todo.Section) {
	tasks := o.shown(func(yield func(todo.Task) bool) {
		for task := range inside {
			if section, _ := task.Section(); section != parent || task.Depth() == 0 && !yield(task) {
				return
			}
		}
	})
	var sections []todo.Section
	for _, section := range o.doc.Sections() {
		if outer, _ := section.Parent(); outer != parent {
			continue
		}
		if section.Len() > 0 && (!o.hideDone || anyToDo(section.Tasks())) {
			sections = append(sections, section)
		}
	}
	return tasks, sections
}

// shown keeps a done task that has something left to do inside it.
func (o outline) shown(tasks iter.Seq[todo.Task]) []todo.Task {
	var shown []todo.Task
	for task := range tasks {
		if !o.hideDone || task.Status() != todo.Done || len(o.shown(task.Subtasks())) > 0 {
			shown = append(shown, task)
		}
	}
	return shown
}

func anyToDo(tasks iter.Seq[todo.Task]) bool {
	for task := range tasks {
		if task.Status() != todo.Done {
			return true
		}
	}
	return false
}
