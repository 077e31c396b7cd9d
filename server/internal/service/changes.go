package service

import (
	"context"
	"fmt"

	"ticklist/server/internal/mdtext"
	"ticklist/server/internal/todo"
)

// Add adds one task or an outline, and creates the file if need be.
func (s *Service) Add(ctx context.Context, req Request, addition todo.Addition) (Result, error) {
	list, err := s.ForAdding(req.File, addition.Place)
	if err != nil {
		return Result{}, err
	}
	return s.writeTo(ctx, list, req, func(snap Snapshot) (proposal, error) {
		proposed, err := propose("Added")(snap.Doc.Add(addition))
		if list.Implied && !snap.Exists {
			proposed.Remarks = append(proposed.Remarks, s.displaced(list)...)
		}
		return proposed, err
	})
}

// Toggle sets a task done or open. With a nil done it does the opposite of what the task is.
func (s *Service) Toggle(ctx context.Context, req Request, keyword string, done *bool) (Result, error) {
	return s.writeTask(ctx, req, keyword, func(doc *todo.Doc, task todo.Task) (proposal, error) {
		if done != nil && *done || done == nil && task.Status() != todo.Done {
			return propose("Ticked")(doc.SetStatus(task, todo.Done))
		}
		return propose("Reopened")(doc.SetStatus(task, todo.Open))
	})
}

// Update makes all the changes of a revision to a task, or none.
func (s *Service) Update(ctx context.Context, req Request, keyword string, revision todo.Revision) (Result, error) {
	verb := "Updated"
	switch revision {
	case todo.Revision{Place: revision.Place}:
		verb = "Moved"
	case todo.Revision{Note: revision.Note}:
		verb = "Added a note to"
	case todo.Revision{Name: revision.Name}:
		verb = "Renamed a task to"
	}
	return s.writeTask(ctx, req, keyword, func(doc *todo.Doc, task todo.Task) (proposal, error) {
		return propose(verb)(doc.Revise(task, revision))
	})
}

// Remove takes a task out with its notes and subtasks. The result's Tasks are all that went.
func (s *Service) Remove(ctx context.Context, req Request, keyword string) (Result, error) {
	return s.writeTask(ctx, req, keyword, func(doc *todo.Doc, task todo.Task) (proposal, error) {
		return propose("Removed")(doc.Remove(task))
	})
}

// Archive moves finished tasks under "Done".
func (s *Service) Archive(ctx context.Context, req Request) (Result, error) {
	return s.write(ctx, req, func(snap Snapshot) (proposal, error) {
		return propose("Archived")(snap.Doc.Archive())
	})
}

func (s *Service) writeTask(ctx context.Context, req Request, keyword string, op func(*todo.Doc, todo.Task) (proposal, error)) (Result, error) {
	return s.write(ctx, req, func(snap Snapshot) (proposal, error) {
		if !snap.Exists && snap.Doc.Len() == 0 {
			return proposal{}, todo.Refuse("No task matches %q: %s does not exist yet. Adding a task creates it.", mdtext.Excerpt(keyword), snap.List.Name)
		}
		task, err := snap.Doc.Find(keyword)
		if err != nil {
			return proposal{}, err
		}
		return op(snap.Doc, task)
	})
}

// propose sums up an operation's change as a verb and the tasks concerned.
func propose(verb string) func(todo.Change, error) (proposal, error) {
	return func(change todo.Change, err error) (proposal, error) {
		summary := verb + " nothing"
		if n := len(change.Tasks); n > 1 {
			summary = fmt.Sprintf("%s %s and %d more", verb, quoted(change.Tasks[0]), n-1)
		} else if n == 1 {
			summary = verb + " " + quoted(change.Tasks[0])
		}
		return proposal{Change: change, summary: summary}, err
	}
}

func quoted(task todo.Task) string { return `"` + mdtext.Excerpt(task.Title()) + `"` }
