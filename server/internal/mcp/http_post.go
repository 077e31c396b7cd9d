package mcp

import (
	"context"
	"io"
	"net/http"
	"time"

	"github.com/sourcegraph/jsonrpc2"
)

func (t *httpTransport) post(w http.ResponseWriter, r *http.Request) {
	body, ok := readBody(w, r)
	if !ok {
		return
	}
	session, ok := t.sessionOf(w, r)
	if !ok {
		return
	}
	revision := session.describedClient().revision
	if session.anonymous {
		revision = r.Header.Get(headerRevision)
	}
	messages, batch := decode(body, revision == "" || revision == batchRevision)
	if !t.withinRate(w, messages) {
		return
	}
	status, replies := http.StatusOK, []*reply{}
	for _, m := range messages {
		c, err := accept(r.Header, m, session)
		switch {
		case err != nil:
			status, replies = http.StatusBadRequest, append(replies, failure(m.id, err))
		case c == nil:
		case c.method == "subscriptions/listen":
			t.listen(w, r, c)
			return
		default:
			var answer *reply
			answer, status = t.answer(w, r, c)
			replies = append(replies, answer)
		}
	}
	switch {
	case len(replies) == 0:
		w.WriteHeader(http.StatusAccepted)
	case batch:
		writeJSON(w, http.StatusOK, replies)
	default:
		writeJSON(w, status, replies[0])
	}
}

// readBody has answered the request unless ok.
func readBody(w http.ResponseWriter, r *http.Request) (_ []byte, ok bool) {
	body, err := io.ReadAll(io.LimitReader(r.Body, maxMessageBytes+1))
	switch {
	case err != nil:
		refuse(w, http.StatusBadRequest, "", "The body did not arrive whole: %v", err)
	case len(body) > maxMessageBytes:
		// A client that is still sending would see a broken connection, and never the refusal.
		_, _ = io.Copy(io.Discard, r.Body)
		m := oversized(body[:edgeBytes], nil)
		writeJSON(w, http.StatusRequestEntityTooLarge, failure(m.id, m.invalid))
	default:
		return body, true
	}
	return nil, false
}

// sessionOf gives a request without a session a stand-in, so that one POST is a whole conversation.
func (t *httpTransport) sessionOf(w http.ResponseWriter, r *http.Request) (_ *session, ok bool) {
	if r.Header.Get(headerSession) == "" || r.Header.Get(headerRevision) == modernRevision {
		standIn := newSession(t.server.id)
		standIn.anonymous = true
		return standIn, true
	}
	known := t.requireSession(w, r)
	if known == nil {
		return nil, false
	}
	return known.session, true
}

// withinRate admits a batch whole or not at all.
func (t *httpTransport) withinRate(w http.ResponseWriter, messages []message) bool {
	calls := 0
	for _, m := range messages {
		if m.request != nil && m.request.Method == "tools/call" {
			calls++
		}
	}
	if calls == 0 || t.limiter.AllowN(time.Now(), calls) {
		return true
	}
	id := ""
	if len(messages) == 1 {
		id = messages[0].id
	}
	w.Header().Set("Retry-After", "1") // the whole allowance returns within a second
	refuse(w, http.StatusTooManyRequests, id, "Over the limit of %d tool calls a second; nothing changed. Retry in a second", t.limiter.Burst())
	return false
}

// accept returns no call for a message that is owed no reply.
func accept(header http.Header, m message, session *session) (*call, error) {
	switch {
	case m.invalid != nil:
		return nil, m.invalid
	case m.request == nil:
		return nil, nil
	case m.request.Notif:
		session.cancel(m)
		return nil, nil
	}
	c, err := newCall(m, session)
	if err != nil {
		return nil, err
	}
	return c, checkHeaders(header, c)
}

func (t *httpTransport) answer(w http.ResponseWriter, r *http.Request, c *call) (_ *reply, status int) {
	if c.modern {
		answer := t.server.dispatch(r.Context(), c)
		if answer.Error != nil && answer.Error.Code == jsonrpc2.CodeMethodNotFound {
			return answer, http.StatusNotFound
		}
		return answer, http.StatusOK
	}
	if c.method == "initialize" {
		return t.initialize(w, r, c)
	}
	// In the legacy era only notifications/cancelled cancels, never a lost connection.
	ctx, end := c.session.begin(context.WithoutCancel(r.Context()), c.id)
	defer end()
	return t.server.dispatch(ctx, c), http.StatusOK
}
