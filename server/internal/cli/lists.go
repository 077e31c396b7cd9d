package cli

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"ticklist/server/internal/service"
	"ticklist/server/internal/todo"
	"ticklist/shared"
)

func newListsCommand(app *app) *cobra.Command {
	return &cobra.Command{
		Use:   "lists",
		Short: "Show the project's lists and plans, with their progress",
		Long: "Show each list with its progress, and the short name that --file takes for it.\n" +
			"A star marks the one that other commands use by default.",
		Example: "  ticklist lists\n  ticklist --file 001-login next",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			svc, err := app.service()
			if err != nil {
				return err
			}
			lists, warnings := svc.Lists()
			if !app.out.json {
				defer app.warn(warnings)
			}
			return app.out.result(shared.ListsOutput{Lists: service.WireLists(lists), Warnings: warnings}, func() {
				if len(lists) == 0 {
					app.out.lines("", "There is no list yet. 'ticklist add NAME' creates one.")
				}
				app.out.lists(lists)
			})
		},
	}
}

// showChoices answers a command that names no list, where several could be meant.
func (a *app) showChoices(snap service.Snapshot, wantsTask bool) error {
	const shown = 20
	if wantsTask {
		return todo.Refuse("%s", snap.Notice)
	}
	output := shared.ListOutput{File: snap.List.Name, Tasks: []shared.Task{}, Lists: service.WireLists(snap.Choices), Warnings: []string{snap.Notice}}
	return a.out.result(output, func() {
		a.out.lines("", fmt.Sprintf("There is no TODO.md, and %d lists could be meant. Name one with --file:", len(snap.Choices)))
		a.out.lists(snap.Choices[:min(len(snap.Choices), shown)])
		if more := len(snap.Choices) - shown; more > 0 {
			a.out.lines(indentStep, fmt.Sprintf("and %d more; 'ticklist lists' shows all", more))
		}
	})
}

// lists prints a row for each: its path, its progress and its short name.
func (p *printer) lists(lists []service.ListSummary) {
	var pathWidth, progressWidth int
	for _, l := range lists {
		pathWidth = max(pathWidth, utf8.RuneCountInString(l.List.Name))
		progressWidth = max(progressWidth, len(l.Standing()))
	}
	for _, l := range lists {
		mark := "  "
		if l.Default {
			mark = "* "
		}
		row := fmt.Sprintf("%-*s  %-*s  %s", pathWidth, l.List.Name, progressWidth, l.Standing(), l.Short)
		p.line(span{green, mark}, span{plain, strings.TrimRight(row, " ")})
	}
}
