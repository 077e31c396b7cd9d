package tools

import (
	"context"
	"errors"
	"fmt"

	"ticklist/server/internal/mcp"
	"ticklist/server/internal/todo"
)

// handle declares a tool's function, with its failures put into an agent's terms.
func handle[A any](run func(context.Context, mcp.Caller, A) (mcp.Result, error)) mcp.Handler {
	return mcp.Handle(func(ctx context.Context, caller mcp.Caller, args A) (mcp.Result, error) {
		result, err := run(ctx, caller, args)
		if err != nil {
			return mcp.Result{}, explain(err)
		}
		result.Text = bounded(result.Text)
		return result, nil
	})
}

// explain adds the tasks that a refused keyword could have meant.
func explain(err error) error {
	parts := []string{err.Error()}
	if refusal, ok := errors.AsType[*todo.Refusal](err); ok {
		for _, task := range refusal.Candidates {
			parts = append(parts, taskLine(task)+" ("+place(task)+")")
		}
		if refusal.More > 0 {
			parts = append(parts, fmt.Sprintf("…and %d more; list-todos with query finds them.", refusal.More))
		}
	}
	return errors.New(bounded(lines(parts...)))
}

// bounded is the last resort. Each reply limits what it takes from the file; this covers the rest, such as a very long path.
func bounded(text string) string {
	kept := prefix(text, maxReplyBytes)
	if kept == text {
		return text
	}
	return fmt.Sprintf("%s… (%d more bytes left out)", kept, len(text)-len(kept))
}
