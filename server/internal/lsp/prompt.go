package lsp

import (
	"context"
	"fmt"
	"strings"

	"ticklist/server/internal/mdtext"
	"ticklist/shared"
)

const longestQuote = 4000

// Prompt words "Start with Copilot". The task goes in a fence that nothing in it can close, so chat shows it as text
// and the model can tell it from the request.
func (s *server) Prompt(ctx context.Context, params shared.TaskParams) (shared.CommandResult, error) {
	task, snap, err := s.find(ctx, params.Target)
	if err != nil {
		return shared.CommandResult{}, err
	}
	quote := []string{"file: " + snap.List.Name, "id: " + task.ID(), "task: " + task.Text()}
	for outer, ok := task.Parent(); ok; outer, ok = outer.Parent() {
		quote = append(quote, "part of: "+outer.Title())
	}
	if notes := task.Notes(); notes != "" {
		quote = append(quote, "notes: "+notes)
	}
	text := mdtext.Shorten(strings.Join(quote, "\n"), longestQuote)
	fence := "```"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return shared.CommandResult{Text: fmt.Sprintf("Do the task quoted below from my to-do list. "+
		"First set its status to doing with update-todo, and tick it with toggle-todo once it is done.\n\n%stext\n%s\n%s",
		fence, text, fence)}, nil
}
