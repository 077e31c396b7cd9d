package mcp

import (
	"context"
	"errors"
	"net"
	"net/http"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

const (
	maxHeaderBytes = 64 << 10

	headerTimeout = 10 * time.Second
	// clientTimeout is for sending a body, and for taking a reply or an event.
	clientTimeout = 30 * time.Second
	idleTimeout   = 2 * time.Minute
)

// HTTPOptions say who may call, and how often.
type HTTPOptions struct {
	// Token is the bearer token that every request must carry. Empty admits everyone.
	Token string
	// CallsPerSecond limits tools/call over all clients, and is the burst too. Zero is no limit.
	CallsPerSecond int
}

type httpTransport struct {
	server   *Server
	limiter  *rate.Limiter
	sessions sessions
	closing  <-chan struct{}
}

// ServeStreamableHTTP serves /mcp and / on listener until ctx ends, then lets
// the requests in flight finish.
func (s *Server) ServeStreamableHTTP(ctx context.Context, listener net.Listener, options HTTPOptions) error {
	defer s.notifier.stop(true)
	t := &httpTransport{
		server: s, limiter: rate.NewLimiter(rate.Inf, 0), closing: ctx.Done(),
		sessions: sessions{notifier: &s.notifier, byKey: map[string]*httpSession{}},
	}
	if options.CallsPerSecond > 0 {
		t.limiter = rate.NewLimiter(rate.Limit(options.CallsPerSecond), options.CallsPerSecond)
	}
	routes := http.NewServeMux()
	for _, path := range []string{"/mcp", "/mcp/{$}", "/{$}"} {
		routes.HandleFunc("POST "+path, t.post)
		routes.HandleFunc("GET "+path, t.get)
		routes.HandleFunc("DELETE "+path, t.delete)
	}
	web := &http.Server{
		Handler:           guard{routes, options.Token, IsLoopback(listener.Addr().String())},
		MaxHeaderBytes:    maxHeaderBytes,
		ReadHeaderTimeout: headerTimeout,
		ReadTimeout:       clientTimeout,
		WriteTimeout:      clientTimeout,
		IdleTimeout:       idleTimeout,
	}
	closeUnusedOnShutdown(web)
	failed := make(chan error, 1)
	go func() { failed <- web.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	drain, cancel := context.WithTimeout(context.WithoutCancel(ctx), drainTime)
	defer cancel()
	if err := web.Shutdown(drain); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return web.Close()
}

// closeUnusedOnShutdown spares Shutdown its 5 seconds of waiting for a
// connection that has sent no request. Node's fetch keeps such a spare.
func closeUnusedOnShutdown(web *http.Server) {
	var unused sync.Map
	web.ConnState = func(conn net.Conn, state http.ConnState) {
		if state == http.StateNew {
			unused.Store(conn, nil)
		} else {
			unused.Delete(conn)
		}
	}
	web.RegisterOnShutdown(func() {
		for conn := range unused.Range {
			conn.(net.Conn).Close()
		}
	})
}

// write gives a slow client its own time, however long the answer took.
func write(w http.ResponseWriter, data []byte) error {
	if err := http.NewResponseController(w).SetWriteDeadline(time.Now().Add(clientTimeout)); err != nil {
		return err
	}
	_, err := w.Write(data)
	return err
}

func writeJSON(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = write(w, append(mustEncode(value), '\n')) // nobody is left to tell
}

// refuse answers in JSON too, so that a pipe into jq shows the cause.
func refuse(w http.ResponseWriter, status int, id, format string, values ...any) {
	writeJSON(w, status, failure(id, fault(codeRefused, format, values...)))
}
