package lsp

import (
	"net/url"
	"path/filepath"
	"strings"

	"ticklist/server/internal/buffer"
	"ticklist/shared"
)

const (
	applyAgain = "Apply Again"
	showText   = "Show"
)

// offer tells of dropped changes. An editor that goes away before the answer gets the offer again next time.
func (s *server) offer(offer buffer.Offer) {
	for {
		var actions []messageAction
		if offer.CanRedo() {
			actions = append(actions, messageAction{applyAgain})
		}
		chosen, err := s.askAboutDropped(offer.Message, actions...)
		if err != nil {
			return
		}
		if chosen == showText && offer.CanRedo() {
			continue // Looking is no answer.
		}
		offer.Answered()
		if chosen == applyAgain {
			s.reapply(offer)
		}
		return
	}
}

func (s *server) reapply(offer buffer.Offer) {
	failed, err := s.service.Reapply(s.ctx, request(offer.File), offer)
	s.redraw.Request()
	if err != nil {
		failed = err.Error()
	}
	if failed != "" {
		_, _ = s.askAboutDropped("Not applied again: " + failed) // It fails only when the editor is gone.
	}
}

// askAboutDropped adds the button that opens the text of dropped changes, and sees to it.
func (s *server) askAboutDropped(message string, actions ...messageAction) (string, error) {
	if s.options.Storage != "" {
		actions = append(actions, messageAction{showText})
	}
	var chosen messageAction
	err := s.conn.Call(s.ctx, "window/showMessageRequest", messageParams{severityWarning, inert(message), actions}, &chosen)
	if err == nil && chosen.Title == showText {
		path := filepath.ToSlash(filepath.Join(s.options.Storage, shared.DroppedChanges))
		uri := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(path, "/")}
		err = s.conn.Call(s.ctx, "window/showDocument", showDocumentParams{uri.String(), true}, nil)
	}
	return chosen.Title, err
}
