package cli

import (
	"context"

	"github.com/spf13/cobra"

	"ticklist/server/internal/service"
	"ticklist/server/internal/todo"
)

func newSectionCommand(app *app) *cobra.Command {
	var revision todo.SectionRevision
	cmd := &cobra.Command{
		Use:               "section TITLE",
		Short:             "Rename a section, or move it with all under it",
		Long:              "Rename a section, or move it with all under it. It takes the level of the one it goes beside.",
		Example:           "  ticklist section Later --name Someday\n  ticklist section Bugs --before Features",
		Args:              arguments("TITLE"),
		ValidArgsFunction: firstArgument(app.completeSections),
		PreRunE:           needsOneFlag("name", "before", "after"),
		RunE: app.changing(func(ctx context.Context, lists *service.Service, req service.Request, args []string) (service.Result, error) {
			revision.Section = args[0]
			return lists.ReviseSection(ctx, req, revision)
		}),
	}
	cmd.Flags().StringVar(&revision.Name, "name", "", "call it `TEXT`")
	cmd.Flags().StringVar(&revision.Before, "before", "", "put it above the section `TITLE`")
	cmd.Flags().StringVar(&revision.After, "after", "", "put it below the section `TITLE`")
	completeFlag(cmd, "before", app.completeSections)
	completeFlag(cmd, "after", app.completeSections)
	return cmd
}

func newArchiveCommand(app *app) *cobra.Command {
	var to string
	cmd := &cobra.Command{
		Use:   "archive",
		Short: `Move finished tasks under "Done", or to another file`,
		Long: "Move finished tasks, with their notes, under \"Done\" and there under the headings they came from.\n" +
			"With --to they leave the list, and so does what was under \"Done\". Dependencies on them stay met.",
		Example: "  ticklist archive\n  ticklist archive --to DONE.md",
		Args:    cobra.NoArgs,
		RunE: app.changing(func(ctx context.Context, lists *service.Service, req service.Request, _ []string) (service.Result, error) {
			return lists.ArchiveTo(ctx, req, app.otherFile(to))
		}),
	}
	cmd.Flags().StringVar(&to, "to", "", "move them to the Markdown `FILE`, which is created if need be")
	return cmd
}
