package lsp

import (
	"context"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"ticklist/server/internal/service"
	"ticklist/server/internal/todo"
	"ticklist/shared"
)

func request(file string) service.Request {
	return service.Request{File: file, Actor: service.Actor{ID: "editor", Name: service.EditorName}}
}

func taskByID(doc *todo.Doc, id string) (todo.Task, error) {
	task, found := doc.ByID(id)
	if !found {
		return task, todo.Refuse("That task has changed or is gone. Choose it again.")
	}
	return task, nil
}

// find gives the task that a target names, and its list.
func (s *server) find(ctx context.Context, target shared.Target) (todo.Task, service.Snapshot, error) {
	snap, err := s.read(ctx, target.File)
	if err != nil {
		return todo.Task{}, snap, err
	}
	task, found := snap.Doc.TaskAt(target.Line)
	if target.Task != "" {
		task, err = taskByID(snap.Doc, target.Task)
	} else if !found {
		err = todo.Refuse("There is no task on this line.")
	}
	return task, snap, err
}

// done redraws after a failure too, as the row that was acted on may be out of date.
func (s *server) done(result service.Result, err error) (shared.CommandResult, error) {
	s.redraw.Request()
	return shared.CommandResult{Message: inert(result.Summary), ID: result.ID, Remarks: inert(strings.Join(slices.Concat(result.Remarks, result.Warnings), " "))}, err
}

func (s *server) Add(ctx context.Context, params shared.AddParams) (shared.CommandResult, error) {
	target := params.Target
	addition := todo.Addition{Name: params.Text, Place: todo.Place{Section: target.Section, SectionRef: target.SectionRef, Parent: target.Task}}
	if params.Code != nil {
		list, err := s.service.Workspace().Resolve(target.File)
		if err != nil {
			return shared.CommandResult{}, err
		}
		addition.Notes = linkTo(*params.Code, filepath.Dir(list.Link))
	}
	return s.done(s.service.Add(ctx, request(target.File), addition))
}

// linkTo writes a link that both the editor and code hosts follow to the lines.
func linkTo(code shared.CodeSelection, from string) string {
	link := url.URL{Fragment: fmt.Sprintf("L%d", code.First)}
	if relative, err := filepath.Rel(from, code.File); err == nil {
		link.Path = filepath.ToSlash(relative)
	} else {
		link.Scheme, link.Path = "file", "/"+filepath.ToSlash(code.File) // on another drive
	}
	if code.Last > code.First {
		link.Fragment += fmt.Sprintf("-L%d", code.Last)
	}
	name := strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "<", `\<`, "_", `\_`).Replace(filepath.Base(code.File))
	return fmt.Sprintf("[%s:%d](%s)", name, code.First, link.String())
}

func (s *server) Toggle(ctx context.Context, params shared.ToggleParams) (shared.CommandResult, error) {
	task, _, err := s.find(ctx, params.Target)
	if err != nil {
		return shared.CommandResult{}, err
	}
	return s.done(s.service.Toggle(ctx, request(params.Target.File), task.ID(), params.Done))
}

func (s *server) Text(ctx context.Context, params shared.TaskParams) (shared.CommandResult, error) {
	task, _, err := s.find(ctx, params.Target)
	if err != nil {
		return shared.CommandResult{}, err
	}
	return shared.CommandResult{Text: task.Title()}, nil
}

func (s *server) Rename(ctx context.Context, params shared.RenameParams) (shared.CommandResult, error) {
	task, _, err := s.find(ctx, params.Target)
	if err != nil {
		return shared.CommandResult{}, err
	}
	return s.done(s.service.Update(ctx, request(params.Target.File), task.ID(), todo.Revision{Name: params.Text}))
}

func (s *server) Remove(ctx context.Context, params shared.TaskParams) (shared.CommandResult, error) {
	task, _, err := s.find(ctx, params.Target)
	if err != nil {
		return shared.CommandResult{}, err
	}
	return s.done(s.service.Remove(ctx, request(params.Target.File), task.ID()))
}

func (s *server) Undo(ctx context.Context, params shared.UndoParams) (shared.CommandResult, error) {
	return s.done(s.service.Undo(ctx, request(params.Target.File), params.ID))
}

// Move gives a dragged task the place of the one that it was dropped on, or the end of a section.
func (s *server) Move(ctx context.Context, params shared.MoveParams) (shared.CommandResult, error) {
	task, snap, err := s.find(ctx, params.Target)
	if err != nil {
		return shared.CommandResult{}, err
	}
	onto := params.Onto
	if onto == nil || onto.File != params.Target.File {
		return shared.CommandResult{}, todo.Refuse("A task can only be moved within its own list.")
	}
	place := todo.Place{Section: onto.Section, SectionRef: onto.SectionRef}
	if onto.Task != "" {
		other, err := taskByID(snap.Doc, onto.Task)
		if err != nil || other == task {
			return shared.CommandResult{}, err
		}
		place = placeOf(other, task)
	}
	if place == (todo.Place{}) {
		return shared.CommandResult{}, nil
	}
	return s.done(s.service.Update(ctx, request(params.Target.File), task.ID(), todo.Revision{Place: place}))
}

// placeOf is before the other task, or after it for a sibling from above: else a drag down by one would do nothing.
func placeOf(other, dragged todo.Task) todo.Place {
	if !siblings(other, dragged) || dragged.Index() > other.Index() {
		return todo.Place{Before: other.ID()}
	}
	return todo.Place{After: other.ID()}
}

func siblings(a, b todo.Task) bool {
	parentA, _ := a.Parent()
	parentB, _ := b.Parent()
	sectionA, _ := a.Section()
	sectionB, _ := b.Section()
	return parentA == parentB && sectionA == sectionB
}
