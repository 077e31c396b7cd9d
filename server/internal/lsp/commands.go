package lsp

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"

	"ticklist/server/internal/service"
	"ticklist/server/internal/todo"
	"ticklist/shared"
)

func request(file string) service.Request {
	return service.Request{File: file, Actor: service.Actor{ID: "editor", Name: "editor"}}
}

func taskByID(doc *todo.Doc, id string) (todo.Task, error) {
	task, found := doc.ByID(id)
	if !found {
		return task, todo.Refuse("That task has changed or is gone. Choose it again.")
	}
	return task, nil
}

// A subject is the task that a command was given.
type subject struct {
	shared.CommandParams
	view service.View
	task todo.Task
}

type commandHandler = func(context.Context, shared.CommandParams) (shared.CommandResult, error)

func (s *server) onTask(act func(context.Context, subject) (shared.CommandResult, error)) commandHandler {
	return func(ctx context.Context, params shared.CommandParams) (shared.CommandResult, error) {
		view, err := s.read(ctx, params.Target.File)
		if err != nil {
			return shared.CommandResult{}, err
		}
		task, found := view.Doc.TaskAt(params.Target.Line)
		if params.Target.Task != "" {
			task, err = taskByID(view.Doc, params.Target.Task)
		} else if !found {
			err = todo.Refuse("There is no task on this line.")
		}
		if err != nil {
			return shared.CommandResult{}, err
		}
		return act(ctx, subject{params, view, task})
	}
}

// done redraws after a failure too, as the row that was acted on may be out of date.
func (s *server) done(result service.Result, err error) (shared.CommandResult, error) {
	s.redraw.Request()
	return shared.CommandResult{Message: inert(result.Summary)}, err
}

func (s *server) add(ctx context.Context, params shared.CommandParams) (shared.CommandResult, error) {
	target := params.Target
	addition := todo.Addition{Name: params.Text, Place: todo.Place{Section: target.Section, Parent: target.Task}}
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

func (s *server) toggle(ctx context.Context, on subject) (shared.CommandResult, error) {
	return s.done(s.service.Toggle(ctx, request(on.Target.File), on.task.ID(), on.Done))
}

func taskText(_ context.Context, on subject) (shared.CommandResult, error) {
	return shared.CommandResult{Text: on.task.Title()}, nil
}

func (s *server) rename(ctx context.Context, on subject) (shared.CommandResult, error) {
	return s.done(s.service.Update(ctx, request(on.Target.File), on.task.ID(), todo.Revision{Name: on.Text}))
}

// remove acts under a name of its own, so that its Undo button takes back the removal, whatever was done since.
func (s *server) remove(ctx context.Context, on subject) (shared.CommandResult, error) {
	remover := request(on.Target.File)
	remover.Actor.ID += "-" + rand.Text()
	result, err := s.done(s.service.Remove(ctx, remover, on.task.ID()))
	result.Text = remover.Actor.ID
	return result, err
}

func (s *server) undo(ctx context.Context, params shared.CommandParams) (shared.CommandResult, error) {
	remover := request(params.Target.File)
	remover.Actor.ID = params.Text
	return s.done(s.service.Undo(ctx, remover))
}

// move gives a dragged task the place of the one that it was dropped on, or the end of a section.
func (s *server) move(ctx context.Context, on subject) (shared.CommandResult, error) {
	onto := on.Onto
	if onto == nil || onto.File != on.Target.File {
		return shared.CommandResult{}, todo.Refuse("A task can only be moved within its own list.")
	}
	place := todo.Place{Section: onto.Section}
	if onto.Task != "" {
		other, err := taskByID(on.view.Doc, onto.Task)
		if err != nil || other == on.task {
			return shared.CommandResult{}, err
		}
		place = placeOf(other, on.task)
	}
	if place == (todo.Place{}) {
		return shared.CommandResult{}, nil
	}
	return s.done(s.service.Update(ctx, request(on.Target.File), on.task.ID(), todo.Revision{Place: place}))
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
