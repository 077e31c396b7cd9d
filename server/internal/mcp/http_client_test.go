package mcp

import (
	"bufio"
	"context"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"
)

// A site is a fixture served on a loopback port of its own.
type site struct {
	*fixture
	t    *testing.T
	url  string
	stop func() error
}

func serve(t *testing.T, options HTTPOptions) *site {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	s := &site{fixture: newFixture(), t: t, url: "http://" + listener.Addr().String()}
	ctx, cancel := context.WithCancel(context.Background())
	ended := make(chan error, 1)
	go func() { ended <- s.ServeStreamableHTTP(ctx, listener, options) }()
	s.stop = sync.OnceValue(func() error {
		cancel()
		return <-ended
	})
	t.Cleanup(func() { wantEqual(t, "error at shutdown", s.stop(), nil) })
	return s
}

// An answer is a response whose body is read on demand and closed with the test.
type answer struct {
	status int
	header http.Header
	body   *bufio.Reader
}

// do takes the method and path as "POST /mcp", and headers as "Name: value".
func (s *site) do(ctx context.Context, route, body string, headers ...string) (answer, error) {
	method, path, _ := strings.Cut(route, " ")
	r := must(http.NewRequestWithContext(ctx, method, s.url+path, strings.NewReader(body)))
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		r.Header.Set(name, value)
	}
	r.Host = r.Header.Get("Host")
	response, err := (&http.Client{Transport: &http.Transport{DisableKeepAlives: true}, Timeout: time.Minute}).Do(r)
	if err != nil {
		return answer{}, err
	}
	s.t.Cleanup(func() { response.Body.Close() })
	return answer{response.StatusCode, response.Header, bufio.NewReader(response.Body)}, nil
}

func (s *site) want(status int, route, body string, headers ...string) answer {
	s.t.Helper()
	got := must(s.do(s.t.Context(), route, body, headers...))
	if got.status != status {
		s.t.Fatalf("%s %.100s %q: got %d %s, want %d", route, body, headers, got.status, got.text(), status)
	}
	return got
}

const post = "POST /mcp"

// open starts a legacy session and returns its header.
func (s *site) open(revision string) string {
	return "Mcp-Session-Id: " + s.want(200, post, opening(revision, withApps)).header.Get(headerSession)
}

func modern(method string, more ...string) []string {
	return append([]string{"MCP-Protocol-Version: " + modernRevision, "Mcp-Method: " + method}, more...)
}

func (a answer) text() string { return string(must(io.ReadAll(a.body))) }

// event returns the data of the next event, or "" at the end of the stream.
func (a answer) event() string {
	for {
		line, err := a.body.ReadString('\n')
		if data, ok := strings.CutPrefix(line, "data: "); ok || err != nil {
			return data
		}
	}
}
