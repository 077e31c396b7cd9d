package mcp

import (
	"bufio"
	"context"
	"errors"
	"io"
	"log"
	"sync"
	"time"

	"github.com/sourcegraph/jsonrpc2"
	"golang.org/x/sync/semaphore"
)

const (
	// So many requests, or bytes of them, may wait for their turn; then the server stops reading.
	maxQueued      = 4096
	maxQueuedBytes = 4 * maxMessageBytes
	// drainTime is how long requests in flight get once the server is told to stop.
	drainTime = 5 * time.Second
)

// stdio reads on one goroutine and answers on another, in the order of arrival.
// Reading ahead lets a cancellation or a ping pass a slow call. A reply is
// written after its handler has returned, so a client that stops reading holds
// nothing that a handler took.
type stdio struct {
	lineWriter
	server  *Server
	session *session
	// ctx ends when no further reply can be written.
	ctx   context.Context
	abort context.CancelCauseFunc
	queue chan func()
	room  *semaphore.Weighted // in bytes

	// Owned by the reading goroutine.
	in      *bufio.Reader
	current message
	unread  []message
	batch   *[]*reply // filled by the answering goroutine

	// Owned by the answering goroutine.
	roots      roots
	forwarding bool

	streams sync.WaitGroup
	closing chan struct{}
}

var errDrained = errors.New("every request is answered")

// StdioOptions connect a server to the client that started it. Both may be nil.
type StdioOptions struct {
	// SetRoots receives the folders of a client that offers roots, and each change to them.
	SetRoots func(folders []string)
	// Getenv reads the environment that the client gave, where some name their conversation.
	Getenv func(name string) string
}

// ServeStdio serves one client, one message a line, until in or ctx ends, and
// returns after the replies in flight are written.
func (s *Server) ServeStdio(ctx context.Context, in io.Reader, out io.Writer, options StdioOptions) error {
	t := &stdio{
		lineWriter: lineWriter{out: out}, in: bufio.NewReaderSize(in, 64<<10),
		server: s, session: newSession(s.id), roots: roots{set: options.SetRoots, notifier: &s.notifier},
		queue: make(chan func(), maxQueued), room: semaphore.NewWeighted(maxQueuedBytes), closing: make(chan struct{}),
	}
	t.session.getenv = options.Getenv
	t.ctx, t.abort = context.WithCancelCause(context.WithoutCancel(ctx))
	// Not waited for: a watch may be starting, and the client wants to be gone.
	defer func() { go s.notifier.stop(true) }()
	go t.answerQueue()

	conn := jsonrpc2.NewConn(t.ctx, t, t, jsonrpc2.SetLogger(log.Default()))
	defer context.AfterFunc(ctx, func() { time.AfterFunc(drainTime, func() { t.abort(errDrained) }) })()
	select {
	case <-conn.DisconnectNotify():
	case <-ctx.Done():
	}
	t.enqueue(func() {
		close(t.closing)
		t.streams.Wait()
		t.abort(errDrained)
	})
	<-t.ctx.Done()
	if err := context.Cause(t.ctx); !errors.Is(err, errDrained) {
		return err
	}
	return nil
}

func (t *stdio) answerQueue() {
	for t.ctx.Err() == nil {
		select {
		case turn := <-t.queue:
			turn()
		case <-t.ctx.Done():
		}
	}
}

func (t *stdio) enqueue(turn func()) {
	select {
	case t.queue <- turn:
	case <-t.ctx.Done():
	}
}

// answerInTurn queues the answer to the current message; nil means no reply.
func (t *stdio) answerInTurn(answer func() *reply) {
	batch, size := t.batch, t.current.size
	if t.room.Acquire(t.ctx, size) != nil {
		return
	}
	t.enqueue(func() {
		defer t.room.Release(size)
		switch r := answer(); {
		case r == nil:
		case batch != nil:
			*batch = append(*batch, r)
		default:
			t.send(r)
		}
	})
}

func (t *stdio) send(value any) {
	if err := t.WriteObject(value); err != nil {
		t.abort(err)
	}
}

// Handle implements jsonrpc2.Handler, on the reading goroutine.
func (t *stdio) Handle(_ context.Context, conn *jsonrpc2.Conn, request *jsonrpc2.Request) {
	m := t.current
	if request.Notif {
		t.notified(conn, m)
		return
	}
	c, err := newCall(m, t.session)
	if err == nil {
		err = c.checkRevision()
	}
	switch {
	case err != nil:
		t.answerInTurn(func() *reply { return failure(m.id, err) })
	case c.method == "ping" && t.batch == nil:
		t.send(t.server.dispatch(t.ctx, c))
	case c.method == "initialize":
		answer := t.server.dispatch(t.ctx, c) // at once: the next line is read by its terms
		t.answerInTurn(func() *reply { return answer })
	case c.method == "subscriptions/listen":
		ctx, end := t.session.begin(t.ctx, c.id)
		t.answerInTurn(func() *reply { return t.listen(ctx, end, c) })
	default:
		ctx, end := t.session.begin(t.ctx, c.id)
		t.answerInTurn(func() *reply {
			defer end()
			return t.answer(ctx, c)
		})
	}
}

func (t *stdio) notified(conn *jsonrpc2.Conn, m message) {
	switch m.request.Method {
	case "notifications/initialized", "notifications/roots/list_changed":
		offered := t.session.describedClient().roots
		t.enqueue(func() {
			t.forwardLegacyNotices()
			t.roots.refresh(t.ctx, conn, offered)
		})
	default:
		t.session.cancel(m)
	}
}

// answer returns nil for a request that the client has cancelled.
func (t *stdio) answer(ctx context.Context, c *call) *reply {
	if c.has(usesRoots) {
		if question := t.roots.settle(c); question != nil {
			return success(c.id, t.server.modernize(question, "input_required"))
		}
	}
	if c.has(watched) && !c.modern {
		t.forwardLegacyNotices()
	}
	if ctx.Err() != nil {
		return nil
	}
	answer := t.server.dispatch(ctx, c)
	if ctx.Err() != nil {
		return nil
	}
	return answer
}

func (t *stdio) forwardLegacyNotices() {
	if !t.forwarding {
		t.forwarding = true
		t.server.notifier.add(t.session.listener)
		t.streams.Go(func() { t.forward(t.ctx, t.session.listener) })
	}
}

// listen replies only with an error: an open subscription is answered when it ends.
func (t *stdio) listen(ctx context.Context, end func(), c *call) *reply {
	l, acknowledgement, err := t.server.listen(ctx, c)
	if err != nil {
		end()
		return failure(c.id, err)
	}
	t.send(acknowledgement)
	t.streams.Go(func() {
		defer end()
		t.forward(ctx, l)
		if ctx.Err() == nil {
			t.send(t.server.farewell(l))
		}
	})
	return nil
}

func (t *stdio) forward(ctx context.Context, l *listener) {
	defer t.server.notifier.remove(l)
	for ctx.Err() == nil {
		select {
		case <-l.wake:
			for _, notice := range l.take() {
				t.send(notice)
			}
		case <-t.closing:
			return
		case <-ctx.Done():
		}
	}
}
