package cli

import (
	"github.com/spf13/cobra"

	"ticklist/server/internal/service"
	"ticklist/server/internal/todo"
	"ticklist/server/internal/view"
	"ticklist/shared"
)

func newNextCommand(app *app) *cobra.Command {
	var asked todo.NextRequest
	cmd := &cobra.Command{
		Use:   "next",
		Short: "Claim the next ready task, after finishing one",
		Long: "Mark the next ready task as in progress, and show it with its notes.\n" +
			"With --finish, tick another task in the same step. With nothing ready, say why.",
		Example: "  ticklist next\n  ticklist next --finish login --note 'It was the cookie' --owner me",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := refuseEmpty(cmd, "finish", "section"); err != nil {
				return err
			}
			lists, err := app.service()
			if err != nil {
				return err
			}
			next, err := lists.Next(cmd.Context(), request(), asked)
			if err != nil {
				return err
			}
			output := shared.NextOutput{
				File: next.List.Name, Changed: next.Changed, Finished: wireTask(next.Finished), Claimed: wireTask(next.Claimed),
				Resumed: next.Resumed, Idle: next.Idle, Warnings: warningsOf(next.Result),
			}
			return app.printChange(next.Result, output, func() { printNext(app.out, next) })
		},
	}
	app.keywordFlag(cmd, &asked.Finish, "finish", "tick `KEYWORD` first")
	cmd.Flags().StringVar(&asked.Note, "note", "", "append `TEXT` to the finished task's notes")
	app.sectionFlag(cmd, &asked.Section, "take a task from under the heading `NAME`")
	cmd.Flags().StringVar(&asked.Owner, "owner", "", "claim it for `NAME`, or resume the task that NAME has")
	return cmd
}

func printNext(out *printer, next service.NextResult) {
	if next.Finished != nil {
		out.task("Finished ", *next.Finished)
	}
	switch {
	case next.Claimed == nil:
		out.lines("", next.Idle)
		return
	case next.Resumed:
		out.lines("", "Still in progress:")
	default:
		out.lines("", "Now in progress:")
	}
	out.details(next.Doc, *next.Claimed)
}

func wireTask(task *todo.Task) *shared.Task {
	if task == nil {
		return nil
	}
	return new(view.Task(*task))
}
