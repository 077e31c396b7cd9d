package cli

import (
	"cmp"
	"context"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"ticklist/server/internal/service"
	"ticklist/server/internal/todo"
	"ticklist/shared"
)

// operation is one call that changes a list.
type operation func(ctx context.Context, lists *service.Service, req service.Request, args []string) (service.Result, error)

// request is the same for every command, so that "undo" finds what an earlier one did.
func request() service.Request {
	name := "command line"
	if user := cmp.Or(os.Getenv("USER"), os.Getenv("USERNAME")); user != "" {
		name = user + " (command line)"
	}
	return service.Request{Actor: service.Actor{ID: "cli", Name: name}}
}

// changing runs an operation, and prints what it did.
func (a *app) changing(run operation) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		if err := refuseEmpty(cmd, "name", "section", "parent", "before"); err != nil {
			return err
		}
		lists, err := a.service()
		if err != nil {
			return err
		}
		result, err := run(cmd.Context(), lists, request(), args)
		if err != nil {
			return err
		}
		if !result.Changed {
			result.Summary = "Nothing needed changing"
		}
		output := shared.ChangeOutput{
			File: result.List.Name, Changed: result.Changed, Summary: result.Summary,
			Tasks: wireTasks(result.Tasks), Warnings: warningsOf(result),
		}
		return a.printChange(result, output, func() {
			a.out.lines("", result.Summary)
			a.out.changed(result.Tasks)
			if cmd.Name() == "add" || slices.ContainsFunc(placeFlagNames, cmd.Flags().Changed) {
				a.out.lines("", placeOf(result.Doc, result.Tasks[0]))
			}
			for _, remark := range result.Remarks {
				a.out.lines("", remark)
			}
		})
	}
}

func (a *app) printChange(result service.Result, output any, text func()) error {
	if !a.out.json {
		defer a.warn(warningsOf(result))
	}
	return a.out.result(output, func() {
		text()
		a.out.totals(result.Snapshot)
	})
}

func warningsOf(result service.Result) []string {
	if result.Notice == "" {
		return result.Warnings
	}
	return append([]string{result.Notice}, result.Warnings...)
}

// changed prints each of the tasks once, with its notes and subtasks.
func (p *printer) changed(tasks []todo.Task) {
	shown := map[todo.Task]bool{}
	for _, task := range tasks {
		if shown[task] {
			continue
		}
		p.tree(indentStep, task)
		for _, inside := range withSubtasks(task) {
			shown[inside] = true
		}
	}
}

func newDoneCommand(app *app) *cobra.Command {
	return &cobra.Command{
		Use:               "done KEYWORD",
		Short:             "Tick a task",
		Example:           "  ticklist done 'fix login'\n  ticklist done vkcqktf",
		Args:              arguments("KEYWORD"),
		ValidArgsFunction: firstArgument(app.completeTasks("")),
		RunE:              app.changing(setDone(true)),
	}
}

func newReopenCommand(app *app) *cobra.Command {
	return &cobra.Command{
		Use:               "reopen KEYWORD",
		Short:             "Make a task open again",
		Example:           "  ticklist reopen 'fix login'",
		Args:              arguments("KEYWORD"),
		ValidArgsFunction: firstArgument(app.completeTasks("done")),
		RunE:              app.changing(setDone(false)),
	}
}

func setDone(done bool) operation {
	return func(ctx context.Context, lists *service.Service, req service.Request, args []string) (service.Result, error) {
		return lists.Toggle(ctx, req, args[0], &done)
	}
}

func newRemoveCommand(app *app) *cobra.Command {
	return &cobra.Command{
		Use:               "remove KEYWORD",
		Short:             "Remove a task with its notes and subtasks",
		Example:           "  ticklist remove 'old idea'",
		Args:              arguments("KEYWORD"),
		ValidArgsFunction: firstArgument(app.completeTasks("all")),
		RunE: app.changing(func(ctx context.Context, lists *service.Service, req service.Request, args []string) (service.Result, error) {
			return lists.Remove(ctx, req, args[0])
		}),
	}
}

func newUndoCommand(app *app) *cobra.Command {
	return &cobra.Command{
		Use:   "undo",
		Short: "Take back the last change",
		Long: "Take back the last change made from the command line, or the list's newest where\n" +
			"there is none. Everybody's later edits stay. Repeat it to go further back.",
		Example: "  ticklist undo",
		Args:    cobra.NoArgs,
		RunE: app.changing(func(ctx context.Context, lists *service.Service, req service.Request, _ []string) (service.Result, error) {
			return lists.Undo(ctx, req)
		}),
	}
}

func newArchiveCommand(app *app) *cobra.Command {
	return &cobra.Command{
		Use:     "archive",
		Short:   `Move finished tasks, with their notes, under "Done"`,
		Example: "  ticklist archive",
		Args:    cobra.NoArgs,
		RunE: app.changing(func(ctx context.Context, lists *service.Service, req service.Request, _ []string) (service.Result, error) {
			return lists.Archive(ctx, req)
		}),
	}
}
