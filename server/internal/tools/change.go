package tools

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ticklist/server/internal/mcp"
	"ticklist/server/internal/service"
	"ticklist/server/internal/todo"
)

func request(caller mcp.Caller, file string) service.Request {
	return service.Request{File: file, Actor: service.Actor{ID: caller.ID, Name: caller.Name}}
}

// changed is the reply to any change: what changed and the new totals, never the whole list.
func (f *front) changed(result service.Result, what ...string) mcp.Result {
	what = append(what, result.Remarks...)
	for _, warning := range result.Warnings[:min(len(result.Warnings), maxProblems)] {
		what = append(what, "Warning: "+clip(warning, maxTextBytes))
	}
	if more := len(result.Warnings) - maxProblems; more > 0 {
		what = append(what, fmt.Sprintf("…and %s.", counted(more, "more warning")))
	}
	counts := totals(result.Doc)
	if f.service.Workspace().Several() {
		counts = result.List.Name + ": " + counts
	}
	return mcp.Result{Text: lines(append(what, counts, result.Notice)...)}
}

// outlined shows as many of the tasks as fit in a reply, and says what to do about the rest.
func outlined(tasks []todo.Task, rest string) string {
	page := outline{bare: true}
	for i, task := range tasks {
		if !page.add(task) {
			return fmt.Sprintf("%s\n…and %d more%s.", &page, len(tasks)-i, rest)
		}
	}
	return page.String()
}

func (f *front) add(ctx context.Context, caller mcp.Caller, args addArguments) (mcp.Result, error) {
	if args.Name == "" && args.Outline == "" {
		return mcp.Result{}, todo.Refuse("Give name for one task, or outline for a nested Markdown list of them.")
	}
	result, err := f.service.Add(ctx, request(caller, args.File), todo.Addition{
		Name: args.Name, Outline: args.Outline, Notes: args.Notes,
		Place: todo.Place{Section: args.Section, Parent: args.Parent, Before: args.Before},
	})
	if err != nil {
		return mcp.Result{}, err
	}
	return f.changed(result, "Added at "+place(result.Tasks[0])+":", outlined(result.Tasks, "; list-todos gives their ids")), nil
}

func (f *front) toggle(ctx context.Context, caller mcp.Caller, args toggleArguments) (mcp.Result, error) {
	result, err := f.service.Toggle(ctx, request(caller, args.File), args.Keyword, args.Done)
	if err != nil {
		return mcp.Result{}, err
	}
	task, what := result.Tasks[0], "Reopened:"
	if !result.Changed {
		what = unchanged
	} else if task.Status() == todo.Done {
		what = "Ticked:"
	}
	return f.changed(result, what, taskLine(task), unfinishedParts(task)), nil
}

const unchanged = "Already so; nothing changed:"

// unfinishedParts keeps an agent from believing that ticking a parent ticked its subtasks.
func unfinishedParts(task todo.Task) string {
	const shown = 5
	left := slices.DeleteFunc(slices.Collect(task.Subtasks()), func(subtask todo.Task) bool { return subtask.Status() == todo.Done })
	if len(left) == 0 || task.Status() != todo.Done {
		return ""
	}
	return lines("It has "+counted(len(left), "subtask")+" not done:", "  "+strings.ReplaceAll(taskLines(left[:min(len(left), shown)]), "\n", "\n  "))
}

func (f *front) update(ctx context.Context, caller mcp.Caller, args updateArguments) (mcp.Result, error) {
	to := todo.Place{Section: args.Section, Parent: args.Parent, Before: args.Before}
	result, err := f.service.Update(ctx, request(caller, args.File), args.Keyword, todo.Revision{
		Name: args.Name, Note: args.Note, Status: args.Status, Owner: args.Owner, Needs: args.Needs, Place: to,
	})
	if err != nil {
		return mcp.Result{}, err
	}
	task, what := result.Tasks[0], "Updated:"
	if !result.Changed {
		what = unchanged
	} else if to != (todo.Place{}) {
		what = "Moved to " + place(task) + ":"
	}
	return f.changed(result, what, row{isTask: true, task: task}.String(), unfinishedParts(task)), nil
}

func (f *front) remove(ctx context.Context, caller mcp.Caller, args removeArguments) (mcp.Result, error) {
	result, err := f.service.Remove(ctx, request(caller, args.File), args.Keyword)
	if err != nil {
		return mcp.Result{}, err
	}
	return f.changed(result, "Removed (undo-todo restores):", outlined(result.Tasks, "")), nil
}

func (f *front) undo(ctx context.Context, caller mcp.Caller, args undoArguments) (mcp.Result, error) {
	result, err := f.service.Undo(ctx, request(caller, args.File))
	if err != nil {
		return mcp.Result{}, errors.New(err.Error()) // it names its list, which need not be the one that file means
	}
	return f.changed(result, clip(result.Summary, 2*maxTextBytes), outlined(result.Tasks, "; list-todos shows them")), nil
}
