package mcp

import (
	"encoding/json"

	"github.com/sourcegraph/jsonrpc2"
)

// ReadObject makes stdio a jsonrpc2.ObjectStream. A Conn closes at the first
// thing it cannot decode, so it is shown only what is known to be good, and
// the rest is answered here.
func (t *stdio) ReadObject(into any) error {
	for {
		if err := t.advance(); err != nil {
			return err
		}
		switch m := t.current; {
		case m.invalid != nil:
			t.answerInTurn(func() *reply { return failure(m.id, m.invalid) })
		case m.request != nil:
			// Without params, which a Conn would decode into maps and encode again.
			return json.Unmarshal(mustEncode(jsonrpc2.Request{Method: m.request.Method, Notif: m.request.Notif}), into)
		default:
			var response jsonrpc2.Response
			if json.Unmarshal(m.response, &response) == nil && (response.Result != nil || response.Error != nil) {
				return json.Unmarshal(mustEncode(response), into)
			}
		}
	}
}

// advance sets current to the next message, from the same batch or the next line.
func (t *stdio) advance() error {
	if len(t.unread) == 0 {
		if replies := t.batch; replies != nil {
			t.enqueue(func() {
				if len(*replies) > 0 {
					t.send(*replies)
				}
			})
		}
		messages, batch, err := readLine(t.in, func() bool { return t.session.describedClient().revision == batchRevision })
		if err != nil {
			return err
		}
		t.unread, t.batch = messages, nil
		if batch {
			t.batch = new([]*reply)
		}
	}
	t.current, t.unread = t.unread[0], t.unread[1:]
	return nil
}

// Close leaves the output open for the replies still in flight.
func (*stdio) Close() error { return nil }
