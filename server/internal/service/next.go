package service

import (
	"context"
	"strings"

	"ticklist/server/internal/todo"
)

// NextResult is a Result with the finished and the claimed task.
type NextResult struct {
	Result
	todo.NextOutcome
}

// Next finishes one task and claims the next ready one, in one write.
func (s *Service) Next(ctx context.Context, req Request, asked todo.NextRequest) (NextResult, error) {
	var outcome todo.NextOutcome
	result, err := s.write(ctx, req, func(snap Snapshot) (proposed proposal, err error) {
		if proposed.Change, outcome, err = snap.Doc.Next(asked); err != nil {
			return proposal{}, err
		}
		var steps []string
		if outcome.Finished != nil {
			steps = append(steps, "Finished "+quoted(*outcome.Finished))
		}
		if outcome.Claimed != nil && !outcome.Resumed {
			steps = append(steps, "Claimed "+quoted(*outcome.Claimed))
		}
		proposed.summary = strings.Join(steps, ". ")
		return proposed, nil
	})
	return NextResult{result, outcome}, err
}
