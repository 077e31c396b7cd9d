package tools

import (
	"context"

	"ticklist/server/internal/mcp"
	"ticklist/server/internal/todo"
	"ticklist/server/internal/view"
)

func (f *front) report(ctx context.Context, args listArguments) (mcp.Result, error) {
	if args.Keyword != "" || args.Section != "" || args.Query != "" || args.Status != "" && args.Status != "all" {
		return mcp.Result{}, todo.Refuse("A report is of the whole list. Give since without status, section, query or keyword.")
	}
	report, err := f.service.Report(ctx, args.File, args.Since)
	if err != nil {
		return mcp.Result{}, err
	}
	return mcp.Result{Text: view.Report(report, maxReplyBytes)}, nil
}
