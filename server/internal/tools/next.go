package tools

import (
	"context"
	"fmt"

	"ticklist/server/internal/mcp"
	"ticklist/server/internal/mdtext"
	"ticklist/server/internal/todo"
)

func (f *front) next(ctx context.Context, caller mcp.Caller, args nextArguments) (mcp.Result, error) {
	result, err := f.service.Next(ctx, request(caller, args.File), todo.NextRequest{
		Finish: args.Finish, Status: args.Status, Note: args.Note, Owner: args.Owner,
		Keyword: args.Keyword, Section: args.Section, Query: args.Query, Urgent: args.Urgent,
	})
	if err != nil {
		return mcp.Result{}, err
	}
	var what []string
	if result.Finished != nil {
		what = append(what, taskLine(*result.Finished), unfinishedParts(*result.Finished))
	}
	if result.Resumed {
		what = append(what, "You had already claimed:")
	}
	if result.Claimed != nil {
		what = append(what, briefing(*result.Claimed))
		for _, sentence := range result.Handover {
			what = append(what, oneLine(sentence))
		}
	}
	idle := oneLine(result.Idle)
	if idle != "" && args.Section != "" {
		idle = fmt.Sprintf("In %q: %s", mdtext.Excerpt(args.Section), idle)
	}
	return f.changed(result.Result, append(what, idle)...), nil
}
