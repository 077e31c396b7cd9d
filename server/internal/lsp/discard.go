package lsp

import (
	"fmt"
	"strings"

	"ticklist/server/internal/companion"
	"ticklist/server/internal/workspace"
)

const applyAgain = "Apply Again"

// offerDiscarded is for a buffer that stopped being unsaved without a save. The changes made through it were
// acknowledged, so they do not go without the person's say. It needs mu.
func (b *buffer) offerDiscarded() {
	if changes := b.memory.Changes; len(changes) > 0 {
		b.memory.Changes = nil
		b.remember()
		go b.server.offer(b.list, changes)
	}
}

func (s *server) offer(list workspace.List, changes []companion.Receipt) {
	question := fmt.Sprintf("Discarding your edits to %s also dropped what was done through Ticklist: %s",
		list.Name, summarize(changes))
	var chosen *messageAction
	params := messageParams{severityWarning, inert(question), []messageAction{{applyAgain}}}
	if err := s.conn.Call(s.ctx, "window/showMessageRequest", params, &chosen); err != nil || chosen == nil {
		return
	}
	var failed []companion.Receipt
	var cause error
	for _, change := range changes {
		if _, err := s.service.Reapply(s.ctx, request(list.Link), change); err != nil {
			failed, cause = append(failed, change), err
		}
	}
	s.redraw.request()
	if cause != nil {
		s.warn(fmt.Sprintf("Not applied again: %s (%v)", summarize(failed), cause))
	}
}

func summarize(changes []companion.Receipt) string {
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
