package mcp

import (
	"context"
	"fmt"
	"net/http"
	"time"
)

const keepAliveInterval = 25 * time.Second

// get is the notification stream of a legacy session.
func (t *httpTransport) get(w http.ResponseWriter, r *http.Request) {
	s := t.requireSession(w, r)
	if s == nil {
		return
	}
	ctx, end := context.WithCancel(r.Context())
	defer end()
	defer t.sessions.openStream(s, end)()
	t.server.notifier.start()
	if events := openEvents(w); events.keepAlive() == nil {
		t.forward(ctx, events, s.listener)
	}
}

// listen is a modern subscription, which lasts as long as its POST.
func (t *httpTransport) listen(w http.ResponseWriter, r *http.Request, c *call) {
	l, acknowledgement, err := t.server.listen(r.Context(), c)
	if err != nil {
		writeJSON(w, http.StatusBadRequest, failure(c.id, err))
		return
	}
	defer t.server.notifier.remove(l)
	if events := openEvents(w); events.send(acknowledgement) == nil && t.forward(r.Context(), events, l) {
		_ = events.send(t.server.farewell(l)) // the stream ends either way
	}
}

// forward sends l's notices until the stream ends, and reports whether the server's shutdown ended it.
func (t *httpTransport) forward(ctx context.Context, events eventStream, l *listener) (shutdown bool) {
	quiet := time.NewTicker(keepAliveInterval)
	defer quiet.Stop()
	for {
		select {
		case <-l.wake:
			for _, notice := range l.take() {
				if events.send(notice) != nil {
					return false
				}
			}
		case <-quiet.C:
			if events.keepAlive() != nil {
				return false
			}
		case <-t.closing:
			return true
		case <-ctx.Done():
			return false
		}
	}
}

// An eventStream is a response in server-sent events.
type eventStream struct{ w http.ResponseWriter }

func openEvents(w http.ResponseWriter) eventStream {
	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Accel-Buffering", "no")
	return eventStream{w}
}

func (e eventStream) send(value any) error {
	return e.flush(fmt.Appendf(nil, "event: message\ndata: %s\n\n", mustEncode(value)))
}

func (e eventStream) keepAlive() error { return e.flush([]byte(":\n\n")) }

func (e eventStream) flush(data []byte) error {
	if err := write(e.w, data); err != nil {
		return err
	}
	return http.NewResponseController(e.w).Flush()
}
