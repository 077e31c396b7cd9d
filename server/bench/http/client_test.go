package load

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"time"
)

type object = map[string]any

// A client has its own connections, and speaks in one of three ways.
type client struct {
	http.Client
	url       string
	style     style
	session   string
	latencies []time.Duration
}

type style int

const (
	withSession style = iota
	stateless
	likeCurl
	styles
)

const modernRevision = "2026-07-28"

func (c *client) send(ctx context.Context, verb, method string, params object) (*http.Response, error) {
	header := http.Header{"Authorization": {"Bearer " + token}}
	if c.session != "" {
		header.Set("Mcp-Session-Id", c.session)
	}
	if c.style == stateless {
		params["_meta"] = object{"io.modelcontextprotocol/protocolVersion": modernRevision, "io.modelcontextprotocol/clientCapabilities": object{}}
		header.Set("Mcp-Protocol-Version", modernRevision)
		header.Set("Mcp-Method", method)
		for _, key := range []string{"name", "uri"} {
			if name, ok := params[key].(string); ok {
				header.Set("Mcp-Name", name)
			}
		}
	}
	var body []byte
	if method != "" {
		body, _ = json.Marshal(object{"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
	}
	request, err := http.NewRequestWithContext(ctx, verb, c.url, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header = header
	return c.Do(request)
}

// request fails unless the reply is a success that holds want.
func (c *client) request(ctx context.Context, method string, params object, want string) error {
	started := time.Now()
	response, err := c.send(ctx, http.MethodPost, method, params)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	c.latencies = append(c.latencies, time.Since(started))
	if session := response.Header.Get("Mcp-Session-Id"); session != "" {
		c.session = session
	}
	has := func(part string) bool { return bytes.Contains(body, []byte(part)) }
	if err == nil && (!has(`"result":`) || has(`"isError":true`) || !has(want)) {
		return fmt.Errorf("%s %v: want %q, got %s %.300s", method, params, want, response.Status, body)
	}
	return err
}

func (c *client) call(ctx context.Context, tool string, arguments object, want string) error {
	return c.request(ctx, "tools/call", object{"name": tool, "arguments": arguments}, want)
}

// open does what a client of its style does first, and reads its notifications until ctx ends.
func (c *client) open(ctx context.Context) error {
	verb, method := http.MethodPost, "subscriptions/listen"
	switch c.style {
	case likeCurl:
		return nil
	case withSession:
		if err := c.request(ctx, "initialize", object{"protocolVersion": "2025-11-25"}, "serverInfo"); err != nil {
			return err
		}
		verb, method, c.latencies = http.MethodGet, "", nil
	}
	stream, err := c.send(ctx, verb, method, object{"notifications": object{"resourcesListChanged": true}}) //nolint:bodyclose // its reader closes it
	if err != nil {
		return err
	}
	go func() {
		_, _ = io.Copy(io.Discard, stream.Body)
		stream.Body.Close()
	}()
	if stream.StatusCode != http.StatusOK {
		return fmt.Errorf("no stream: %s", stream.Status)
	}
	return nil
}

func (c *client) close(ctx context.Context) error {
	defer c.CloseIdleConnections()
	if c.session == "" {
		return nil
	}
	response, err := c.send(ctx, http.MethodDelete, "", nil)
	if err != nil {
		return err
	}
	return response.Body.Close()
}
