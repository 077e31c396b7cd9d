package mcp

import (
	"context"
	"sync"
)

// A session is what the server remembers of a client between messages: one for
// a stdio process, one for each HTTP initialize.
type session struct {
	id string
	// anonymous marks the stand-in for an HTTP request that has no session.
	anonymous bool
	// getenv is nil unless this client started the process.
	getenv func(name string) string
	// listener holds the legacy subscriptions.
	listener *listener

	mu       sync.Mutex
	client   client
	inFlight map[string]*context.CancelFunc
}

func newSession(id string) *session {
	return &session{id: id, listener: newListener("", true), inFlight: map[string]*context.CancelFunc{}}
}

func (s *session) describedClient() client {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.client
}

func (s *session) setClient(c client) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.client = c
}

// begin makes a request cancellable by its id until end is called.
func (s *session) begin(parent context.Context, id string) (ctx context.Context, end func()) {
	ctx, cancel := context.WithCancel(parent)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.inFlight[id] = &cancel
	return ctx, func() {
		cancel()
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.inFlight[id] == &cancel { // a careless client may have used the id again
			delete(s.inFlight, id)
		}
	}
}

// cancel acts on m if it is a notifications/cancelled.
func (s *session) cancel(m message) {
	if m.request.Method != "notifications/cancelled" {
		return
	}
	c, err := newCall(m, s)
	if err != nil {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if cancel := s.inFlight[string(c.params.RequestID)]; cancel != nil {
		(*cancel)()
	}
}
