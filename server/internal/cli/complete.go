package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ticklist/server/internal/todo"
)

const (
	mostCompletions = 200
	offered         = cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
)

// completeTasks offers ids, described by their tasks. An id needs no quoting,
// so that no text from the list ever becomes part of a command line.
func (a *app) completeTasks(status string) cobra.CompletionFunc {
	return func(cmd *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		view, err := a.read(cmd.Context())
		if err != nil {
			return nil, offered
		}
		tasks, err := view.Doc.Select(todo.Filter{Status: status})
		if err != nil {
			return nil, offered
		}
		var ids []cobra.Completion
		for task := range tasks {
			if id := task.ID(); strings.HasPrefix(id, typed) && len(ids) < mostCompletions {
				ids = append(ids, cobra.CompletionWithDesc(id, escape(todo.Excerpt(task.Text()), isControl)))
			}
		}
		return ids, offered
	}
}

func (a *app) completeSections(cmd *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	view, err := a.read(cmd.Context())
	if err != nil {
		return nil, offered
	}
	var titles []cobra.Completion
	for _, section := range view.Doc.Sections() {
		// Bash expands the words that it is offered. A part of a title names its section too.
		title := section.Title()
		if end := strings.IndexFunc(title, isShellActive); end >= 0 {
			title = strings.TrimSpace(title[:end])
		}
		if title != "" && strings.HasPrefix(title, typed) && len(titles) < mostCompletions && !slices.Contains(titles, title) {
			titles = append(titles, title)
		}
	}
	return titles, offered
}

func isShellActive(r rune) bool {
	return isControl(r) || strings.ContainsRune("$`\\\"'(){}<>|&;*?[!", r)
}

func firstArgument(complete cobra.CompletionFunc) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		if len(args) > 0 {
			return nil, offered
		}
		return complete(cmd, args, typed)
	}
}

func completeFlag(cmd *cobra.Command, name string, complete cobra.CompletionFunc) {
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(name, complete))
}
