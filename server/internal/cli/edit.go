package cli

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"ticklist/server/internal/service"
	"ticklist/server/internal/todo"
)

func newEditCommand(app *app) *cobra.Command {
	var revision todo.Revision
	var owner string
	var needs []string
	cmd := &cobra.Command{
		Use:   "edit KEYWORD",
		Short: "Rename a task, add a note, or set its status, owner or dependencies",
		Long:  "Change a task. Either every flag takes effect, or none does.",
		Example: "  ticklist edit login --name 'Fix the login loop' --note 'Only in Safari'\n" +
			"  ticklist edit login --status doing --owner me\n  ticklist edit deploy --needs login --needs tests",
		Args:              arguments("KEYWORD"),
		ValidArgsFunction: firstArgument(app.completeTasks("all")),
	}
	flags := cmd.Flags()
	flags.StringVar(&revision.Name, "name", "", "reword it as `TEXT`")
	flags.StringVar(&revision.Note, "note", "", "append `TEXT` to its notes")
	choiceFlag(cmd, &revision.Status, "status", "set its status", []string{"open", "doing", "done"})
	flags.StringVar(&owner, "owner", "", "give it to `NAME`; '' for nobody")
	flags.StringArrayVar(&needs, "needs", nil, "make it wait for `KEYWORD` only; repeat for several, '' for none")
	completeFlag(cmd, "needs", app.completeTasks("all"))
	app.placeFlags(cmd, &revision.Place)
	cmd.PreRunE = needsOneFlag(append([]string{"name", "note", "status", "owner", "needs"}, placeFlagNames...)...)

	cmd.RunE = app.changing(func(ctx context.Context, lists *service.Service, req service.Request, args []string) (service.Result, error) {
		if flags.Changed("owner") {
			revision.Owner = &owner
		}
		if flags.Changed("needs") {
			needs = slices.DeleteFunc(needs, func(keyword string) bool { return keyword == "" })
			revision.Needs = &needs
		}
		return lists.Update(ctx, req, args[0], revision)
	})
	return cmd
}

func newMoveCommand(app *app) *cobra.Command {
	var place todo.Place
	cmd := &cobra.Command{
		Use:               "move KEYWORD",
		Short:             "Move a task with its notes and subtasks",
		Example:           "  ticklist move login --section Later\n  ticklist move tests --before deploy\n  ticklist move tests --parent login",
		Args:              arguments("KEYWORD"),
		ValidArgsFunction: firstArgument(app.completeTasks("all")),
		RunE: app.changing(func(ctx context.Context, lists *service.Service, req service.Request, args []string) (service.Result, error) {
			return lists.Update(ctx, req, args[0], todo.Revision{Place: place})
		}),
	}
	app.placeFlags(cmd, &place)
	cmd.PreRunE = needsOneFlag(placeFlagNames...)
	return cmd
}
