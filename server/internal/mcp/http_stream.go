package mcp

import (
	"fmt"
	"net/http"
	"time"
)

const keepAliveInterval = 25 * time.Second

// get is the notification stream of a legacy session.
func (t *httpTransport) get(w http.ResponseWriter, r *http.Request) {
	s := t.requireSession(w, r)
	if s == nil || !t.admitStream(w, "") {
		return
	}
	defer func() { <-t.streams }()
	ended, closeStream := t.sessions.openStream(s)
	defer closeStream()
	t.server.notifier.start()
	if events := openEvents(w); events.keepAlive() == nil {
		t.forward(events, r, s.listener, ended)
	}
}

// listen is a modern subscription, which lasts as long as its POST.
func (t *httpTransport) listen(w http.ResponseWriter, r *http.Request, c *call) {
	if !t.admitStream(w, c.id) {
		return
	}
	defer func() { <-t.streams }()
	l, acknowledgement, err := t.server.listen(r.Context(), c)
	if err != nil {
		writeJSON(w, http.StatusBadRequest, failure(c.id, err))
		return
	}
	defer t.server.notifier.remove(l)
	if events := openEvents(w); events.send(acknowledgement) == nil && t.forward(events, r, l, nil) {
		_ = events.send(t.server.farewell(l)) // the stream ends either way
	}
}

func (t *httpTransport) admitStream(w http.ResponseWriter, id string) bool {
	select {
	case t.streams <- struct{}{}:
		return true
	default:
		w.Header().Set("Retry-After", "5")
		refuse(w, http.StatusServiceUnavailable, id, "The limit is %d open notification streams", maxStreams)
		return false
	}
}

// forward sends l's notices until the stream ends, and reports whether the server's shutdown ended it.
func (t *httpTransport) forward(events eventStream, r *http.Request, l *listener, ended <-chan struct{}) (shutdown bool) {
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
		case <-ended:
			return false
		case <-r.Context().Done():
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
