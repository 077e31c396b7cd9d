package cli

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"ticklist/shared"
)

func newHistoryCommand(app *app) *cobra.Command {
	var limit int
	cmd := &cobra.Command{
		Use:   "history",
		Short: "Show who changed what, newest first",
		Long: "Show who changed what, newest first.\n" +
			"It covers the recent changes made through Ticklist on this computer, not edits by hand.",
		Example: "  ticklist history\n  ticklist history --limit 0 --json",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			if limit < 0 {
				return usageErrorf("--limit must not be negative")
			}
			history, err := app.history()
			if err != nil {
				return err
			}
			total := len(history.Changes)
			history.Changes = history.Changes[:min(total, cmp.Or(limit, total))]
			return app.out.result(history, func() { printHistory(app.out, history, total) })
		},
	}
	cmd.Flags().IntVarP(&limit, "limit", "n", 20, "show at most `N` changes; 0 for all")
	return cmd
}

func (a *app) history() (shared.HistoryOutput, error) {
	history := shared.HistoryOutput{Changes: []shared.HistoryChange{}}
	lists, err := a.service()
	if err != nil {
		return history, err
	}
	list, err := lists.LastChanged("")
	if err != nil {
		return history, err
	}
	history.File = list.Name
	entries, err := lists.History("")
	undone := map[string]bool{}
	for _, entry := range slices.Backward(entries) {
		undone[entry.Undoes] = true
		history.Changes = append(history.Changes, shared.HistoryChange{
			Time:    entry.Time.Local().Format(time.RFC3339),
			Who:     cmp.Or(entry.ActorName, "unnamed client"),
			Summary: entry.Summary,
			Undone:  undone[entry.ID],
		})
	}
	return history, err
}

func printHistory(out *printer, history shared.HistoryOutput, total int) {
	if total == 0 {
		out.lines("", "No change to "+history.File+" has been made through Ticklist on this computer.")
	}
	width := 0
	for _, change := range history.Changes {
		width = max(width, len([]rune(change.Who)))
	}
	for _, change := range history.Changes {
		when, _ := time.Parse(time.RFC3339, change.Time) // written just above
		spans := []span{{faint, when.Format("2006-01-02 15:04  ")}, {cyan, fmt.Sprintf("%-*s  ", width, change.Who)}, {plain, change.Summary}}
		if change.Undone {
			spans = append(spans, span{faint, " (undone)"})
		}
		out.line(spans...)
	}
	if older := total - len(history.Changes); older > 0 {
		out.line(span{faint, count(older, "older change") + "; --limit 0 shows all"})
	}
}
