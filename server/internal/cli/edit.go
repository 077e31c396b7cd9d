package cli

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"ticklist/server/internal/service"
	"ticklist/server/internal/todo"
)

func newEditCommand(app *app) *cobra.Command {
	var revision todo.Revision
	var needs []string
	var to string
	cmd := &cobra.Command{
		Use:   "edit KEYWORD...",
		Short: "Change the text, notes, status, fields or place of tasks",
		Long:  "Change tasks. Either every flag takes effect on each of them, or nothing changes.",
		Example: "  ticklist edit login --name 'Fix the login loop' --note 'Only in Safari'\n" +
			"  ticklist edit login logout --tag auth --tag -later --due friday\n" +
			"  ticklist edit perl --status dropped --note 'Nobody uses it'\n  ticklist edit deploy --needs login --needs tests",
		Args:              someKeywords,
		ValidArgsFunction: app.completeTasks("all"),
	}
	flags := cmd.Flags()
	flags.StringVar(&revision.Name, "name", "", "reword it as `TEXT`")
	flags.StringVar(&revision.Note, "note", "", "append `TEXT` to its notes")
	clearableFlag(cmd, &revision.Notes, "notes", "replace its notes by `TEXT`; '' for none")
	choiceFlag(cmd, &revision.Status, "status", "set its status", []string{"open", "doing", "waiting", "done", "dropped"})
	clearableFlag(cmd, &revision.Owner, "owner", "give it to `NAME`; '' for nobody")
	flags.StringArrayVar(&revision.Tags, "tag", nil, "add `TAG`, or take -TAG off; repeat for several")
	clearableFlag(cmd, &revision.Due, "due", "make it due on `DAY`: a date, today, tomorrow or a weekday; '' for none")
	clearableFlag(cmd, &revision.Priority, "priority", "give it the priority `LEVEL`: "+strings.Join(todo.Priorities, ", ")+"; '' for none")
	flags.StringArrayVar(&needs, "needs", nil, "make it wait for `KEYWORD` only; repeat for several, '' for none")
	completeFlag(cmd, "needs", app.completeTasks("all"))
	completeFlag(cmd, "priority", cobra.FixedCompletions(todo.Priorities, offered))
	app.moveFlags(cmd, &revision.Place, &to)
	// The tools' argument is "tags".
	flags.SetNormalizeFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		return pflag.NormalizedName(strings.Replace(name, "tags", "tag", 1))
	})
	cmd.PreRunE = needsOneFlag(append([]string{"name", "note", "notes", "status", "owner", "tag", "due", "priority", "needs"}, moveFlagNames...)...)

	cmd.RunE = app.changingTasks(func(ctx context.Context, lists *service.Service, req service.Request, keywords []string) (service.Result, error) {
		if flags.Changed("needs") {
			needs = slices.DeleteFunc(needs, func(keyword string) bool { return keyword == "" })
			revision.Needs = &needs
		}
		return lists.MoveTo(ctx, req, keywords, app.otherFile(to), revision)
	})
	return cmd
}

func newMoveCommand(app *app) *cobra.Command {
	var place todo.Place
	var to string
	cmd := &cobra.Command{
		Use:   "move KEYWORD...",
		Short: "Move tasks with their notes and subtasks",
		Long: "Move tasks with their notes and subtasks, in the order given. With --to, the other flags\n" +
			"name a place in that list.",
		Example: "  ticklist move login --first\n  ticklist move login logout --section Later\n  ticklist move tests --before deploy\n" +
			"  ticklist move tests --parent login\n  ticklist move 'dark mode' --to docs/BACKLOG.md",
		Args:              someKeywords,
		ValidArgsFunction: app.completeTasks("all"),
		PreRunE:           needsOneFlag(moveFlagNames...),
		RunE: app.changingTasks(func(ctx context.Context, lists *service.Service, req service.Request, keywords []string) (service.Result, error) {
			return lists.MoveTo(ctx, req, keywords, app.otherFile(to), todo.Revision{Place: place})
		}),
	}
	app.moveFlags(cmd, &place, &to)
	return cmd
}

// otherFile reads a path as --file does: from the working directory, unless a root is given. A plan's name stays one.
func (a *app) otherFile(file string) string {
	isPath := strings.ContainsRune(filepath.ToSlash(file), '/') || strings.HasPrefix(file, ".") || strings.EqualFold(filepath.Ext(file), ".md")
	if absolute, err := filepath.Abs(file); err == nil && isPath && len(a.roots) == 0 {
		return absolute
	}
	return file
}
