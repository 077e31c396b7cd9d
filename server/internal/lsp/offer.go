package lsp

import (
	"fmt"
	"strings"

	"ticklist/server/internal/buffer"
)

const applyAgain = "Apply Again"

func (o *openList) Offer(changes []buffer.Receipt) {
	s, list := o.server, o.list
	question := fmt.Sprintf("Discarding your edits to %s also dropped what was done through Ticklist: %s",
		list.Name, summarize(changes))
	var chosen *messageAction
	params := messageParams{severityWarning, inert(question), []messageAction{{applyAgain}}}
	if err := s.conn.Call(s.ctx, "window/showMessageRequest", params, &chosen); err != nil || chosen == nil {
		return
	}
	var failed []buffer.Receipt
	var cause error
	for _, change := range changes {
		if _, err := s.service.Reapply(s.ctx, request(list.Link), change); err != nil {
			failed, cause = append(failed, change), err
		}
	}
	s.redraw.Request()
	if cause != nil {
		s.warn(fmt.Sprintf("Not applied again: %s (%v)", summarize(failed), cause))
	}
}

func summarize(changes []buffer.Receipt) string {
	const shown = 5
	var summaries []string
	for _, change := range changes[:min(shown, len(changes))] {
		summaries = append(summaries, strings.TrimSuffix(change.Summary, "."))
	}
	if len(changes) > shown {
		summaries = append(summaries, fmt.Sprintf("and %d more", len(changes)-shown))
	}
	return strings.Join(summaries, "; ") + "."
}
