package mcp

import (
	"crypto/rand"
	"net/http"
	"sync"
	"time"
)

const maxSessions = 1024

type httpSession struct {
	*session
	// key is the Mcp-Session-Id. It differs from the id, which handlers may write down.
	key string

	// Guarded by sessions.mu.
	lastUsed  time.Time
	streams   int
	endStream func()
}

// sessions holds the legacy HTTP sessions. Many clients never send DELETE, so
// past the limit the one unused for longest goes; its client starts a new one.
type sessions struct {
	notifier *notifier
	mu       sync.Mutex
	byKey    map[string]*httpSession
}

func (all *sessions) add(s *httpSession) {
	all.mu.Lock()
	defer all.mu.Unlock()
	if len(all.byKey) >= maxSessions {
		var oldest *httpSession
		for _, other := range all.byKey {
			if other.streams == 0 && (oldest == nil || other.lastUsed.Before(oldest.lastUsed)) {
				oldest = other
			}
		}
		if oldest != nil {
			all.removeLocked(oldest)
		}
	}
	s.lastUsed = time.Now()
	all.byKey[s.key] = s
	all.notifier.add(s.listener)
}

func (all *sessions) find(key string) *httpSession {
	all.mu.Lock()
	defer all.mu.Unlock()
	s := all.byKey[key]
	if s != nil {
		s.lastUsed = time.Now()
	}
	return s
}

func (all *sessions) removeLocked(s *httpSession) {
	delete(all.byKey, s.key)
	all.notifier.remove(s.listener)
	s.endStream()
}

// openStream ends the session's last stream: a client that reconnects has lost
// it, and each notice goes to one stream only.
func (all *sessions) openStream(s *httpSession, end func()) (closeStream func()) {
	all.mu.Lock()
	defer all.mu.Unlock()
	s.endStream()
	s.endStream, s.streams = end, s.streams+1
	return func() {
		all.mu.Lock()
		defer all.mu.Unlock()
		s.streams, s.lastUsed = s.streams-1, time.Now()
	}
}

func (t *httpTransport) initialize(w http.ResponseWriter, r *http.Request, c *call) (_ *reply, status int) {
	c.session = newSession(rand.Text()[:idLength])
	answer := t.server.dispatch(r.Context(), c)
	if answer.Error == nil {
		opened := &httpSession{session: c.session, key: rand.Text(), endStream: func() {}}
		t.sessions.add(opened)
		w.Header().Set(headerSession, opened.key)
	}
	return answer, http.StatusOK
}

// requireSession has answered the request if it returns nil.
func (t *httpTransport) requireSession(w http.ResponseWriter, r *http.Request) *httpSession {
	key := r.Header.Get(headerSession)
	if key == "" {
		w.Header().Set("Allow", http.MethodPost)
		refuse(w, http.StatusMethodNotAllowed, "", "%s needs the Mcp-Session-Id from initialize; requests go by POST", r.Method)
		return nil
	}
	s := t.sessions.find(key)
	if s == nil {
		refuse(w, http.StatusNotFound, "", "The session has ended; send initialize without an Mcp-Session-Id")
	}
	return s
}

func (t *httpTransport) delete(w http.ResponseWriter, r *http.Request) {
	if s := t.requireSession(w, r); s != nil {
		t.sessions.mu.Lock()
		t.sessions.removeLocked(s)
		t.sessions.mu.Unlock()
		w.WriteHeader(http.StatusNoContent)
	}
}
