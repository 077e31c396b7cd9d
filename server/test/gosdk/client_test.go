// Package gosdk tries the binary with the client of the official Go SDK, in
// every revision. The product itself must never import that SDK.
package gosdk

import (
	"bufio"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"ticklist/server/test/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

const token = "a-token-for-tests"

type bearer struct{}

func (bearer) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+token)
	return http.DefaultTransport.RoundTrip(r)
}

func overStdio(t *testing.T, dir string) mcp.Transport {
	return &mcp.CommandTransport{Command: harness.Command(dir, t.TempDir(), "serve")}
}

func overHTTP(t *testing.T, dir string) mcp.Transport {
	server := harness.Command(dir, t.TempDir(), "serve", "--http", "127.0.0.1:0")
	server.Env = append(server.Env, "TICKLIST_TOKEN="+token)
	stderr, err := server.StderrPipe()
	harness.Check(t, err)
	harness.Check(t, server.Start())
	t.Cleanup(func() {
		http.DefaultClient.CloseIdleConnections()
		harness.Check(t, server.Process.Signal(syscall.SIGTERM))
		harness.Check(t, server.Wait())
	})
	var url string
	_, err = fmt.Fscanf(bufio.NewReader(stderr), "Listening on %s", &url)
	harness.Check(t, err)
	return &mcp.StreamableClientTransport{Endpoint: url, HTTPClient: &http.Client{Transport: bearer{}}}
}

func TestClient(t *testing.T) {
	for name, transport := range map[string]func(*testing.T, string) mcp.Transport{"stdio": overStdio, "http": overHTTP} {
		for _, revision := range []string{"2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25", "2026-07-28"} {
			t.Run(name+"/"+revision, func(t *testing.T) {
				dir, list := harness.Project(t, "- [ ] First\n")
				listCallReadAndHear(t, transport(t, dir), revision, list)
			})
		}
	}
}

func listCallReadAndHear(t *testing.T, transport mcp.Transport, revision, list string) {
	ctx, cancel := context.WithTimeout(t.Context(), harness.Timeout)
	defer cancel()
	heard := make(chan string, 1000)
	client := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, &mcp.ClientOptions{
		ResourceListChangedHandler: func(context.Context, *mcp.ResourceListChangedRequest) { heard <- "list" },
		ResourceUpdatedHandler:     func(_ context.Context, r *mcp.ResourceUpdatedNotificationRequest) { heard <- r.Params.URI },
	})
	session, err := client.Connect(ctx, transport, &mcp.ClientSessionOptions{ProtocolVersion: revision})
	harness.Check(t, err)
	defer session.Close()
	if got := session.InitializeResult().ProtocolVersion; got != revision {
		t.Errorf("negotiated %s", got)
	}

	tools, err := session.ListTools(ctx, nil)
	harness.Check(t, err)
	if !slices.ContainsFunc(tools.Tools, func(tool *mcp.Tool) bool { return tool.Name == "add-todo" }) {
		t.Error("add-todo is not listed")
	}
	added, err := session.CallTool(ctx, &mcp.CallToolParams{Name: "add-todo", Arguments: map[string]any{"name": "Second"}})
	harness.Check(t, err)
	if text := added.Content[0].(*mcp.TextContent).Text; added.IsError || !strings.Contains(text, "Second") {
		t.Errorf("add-todo replied %q", text)
	}
	resources, err := session.ListResources(ctx, nil)
	harness.Check(t, err)
	uri := resources.Resources[0].URI
	read, err := session.ReadResource(ctx, &mcp.ReadResourceParams{URI: uri})
	harness.Check(t, err)
	if got := read.Contents[0].Text; got != "- [ ] First\n- [ ] Second\n" {
		t.Errorf("read %q", got)
	}

	// In 2026-07-28 Subscribe returns before the server has the subscription, so edit until heard.
	harness.Check(t, session.Subscribe(ctx, &mcp.SubscribeParams{URI: uri}))
	for edit, unheard := 0, map[string]bool{"list": true, uri: true}; len(unheard) > 0; edit++ {
		harness.Write(t, list, fmt.Sprintf("- [ ] Edit %d\n", edit))
		select {
		case what := <-heard:
			delete(unheard, what)
		case <-time.After(time.Second):
		case <-ctx.Done():
			t.Fatalf("never notified of %v", unheard)
		}
	}
}
