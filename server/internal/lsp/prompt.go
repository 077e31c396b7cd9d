package lsp

import (
	"context"
	"fmt"
	"strings"

	"ticklist/server/internal/todo"
	"ticklist/shared"
)

const longestQuote = 4000

// prompt words "Start with Copilot". The task goes in a fence that nothing in it can close, so chat shows it as text
// and the model can tell it from the request.
func prompt(_ context.Context, on subject) (shared.CommandResult, error) {
	quote := []string{"file: " + on.view.List.Name, "id: " + on.task.ID(), "task: " + on.task.Text()}
	for outer, ok := on.task.Parent(); ok; outer, ok = outer.Parent() {
		quote = append(quote, "part of: "+outer.Title())
	}
	if notes := on.task.Notes(); notes != "" {
		quote = append(quote, "notes: "+notes)
	}
	text := todo.Shorten(strings.Join(quote, "\n"), longestQuote)
	fence := "```"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return shared.CommandResult{Text: fmt.Sprintf("Do the task quoted below from my to-do list. "+
		"First set its status to doing with update-todo, and tick it with toggle-todo once it is done.\n\n%stext\n%s\n%s",
		fence, text, fence)}, nil
}
