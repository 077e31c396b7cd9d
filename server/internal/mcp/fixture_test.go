package mcp

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
)

func TestMain(m *testing.M) {
	log.SetOutput(io.Discard) // the panics are intended
	os.Exit(m.Run())
}

// A fixture is a small server that keeps a list of words.
type fixture struct {
	*Server
	// entered and proceed let a test hold a call of "wait" in flight.
	entered, proceed chan struct{}

	mu      sync.Mutex
	words   []string
	folders []string
	changed ChangeFunc
}

type addArguments struct {
	Word  string    `json:"word" jsonschema:"What to add."`
	Twice *bool     `json:"twice,omitempty"`
	Case  string    `json:"case,omitempty" enum:"upper,lower"`
	Also  *[]string `json:"also,omitempty"`
}

func plain(run func(context.Context, Caller) (Result, error)) Handler {
	return Handle(func(ctx context.Context, caller Caller, _ struct{}) (Result, error) { return run(ctx, caller) })
}

func newFixture(adjust ...func(*Config)) *fixture {
	f := &fixture{entered: make(chan struct{}, 100), proceed: make(chan struct{})}
	completeWord := func(_ context.Context, _ Caller, c Completion) ([]string, error) {
		return []string{c.Typed + "-" + c.Argument}, nil
	}
	config := Config{
		Name: "words", Version: "1", Instructions: "Keeps words.",
		Tools: []Tool{
			{Name: "add", Description: "Adds.", Handler: Handle(f.add)},
			{Name: "show", Description: "Shows.", ReadOnly: true, App: "ui://words", Handler: plain(f.show)},
			{Name: "wait", AppOnly: true, ReadOnly: true, Handler: plain(f.wait)},
			{Name: "panic", AppOnly: true, Handler: plain(func(context.Context, Caller) (Result, error) { panic("boom") })},
			{Name: "who", AppOnly: true, ReadOnly: true, Handler: plain(func(_ context.Context, c Caller) (Result, error) {
				return Result{Text: c.ID}, nil
			})},
		},
		Prompts: []Prompt{{
			Name: "say", Arguments: []PromptArgument{{Name: "word", Required: true}}, Complete: completeWord,
			Get: func(_ context.Context, _ Caller, given map[string]string) (string, error) {
				return "Say " + given["word"], nil
			},
		}},
		Templates: []Template{{URITemplate: "words://{word}", Name: "word", Complete: completeWord}},
		ListResources: func(context.Context, Caller) ([]Resource, error) {
			return []Resource{{URI: "words://all", Name: "all"}}, nil
		},
		ReadResource: func(ctx context.Context, caller Caller, uri string) (Contents, error) {
			if uri != "words://all" {
				return Contents{}, ErrNoResource
			}
			shown, err := f.show(ctx, caller)
			return Contents{Text: shown.Text}, err
		},
		Watch: func(_ context.Context, changed ChangeFunc) {
			f.mu.Lock()
			defer f.mu.Unlock()
			f.changed = changed
		},
	}
	for _, change := range adjust {
		change(&config)
	}
	f.Server = NewServer(config)
	return f
}

func (f *fixture) add(_ context.Context, _ Caller, a addArguments) (Result, error) {
	if a.Word == "" {
		return Result{}, errors.New("the word is empty")
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.words = append(f.words, a.Word)
	return Result{Text: fmt.Sprintf("Added %.40s", a.Word)}, nil
}

func (f *fixture) show(_ context.Context, caller Caller) (Result, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	result := Result{Text: strings.Join(append(f.folders[:len(f.folders):len(f.folders)], f.words...), " ")}
	if caller.Apps {
		result.Meta = object{"count": len(f.words)}
	}
	return result, nil
}

func (f *fixture) wait(ctx context.Context, _ Caller) (Result, error) {
	f.entered <- struct{}{}
	select {
	case <-f.proceed:
		return Result{Text: "Waited"}, nil
	case <-ctx.Done():
		f.entered <- struct{}{}
		return Result{}, ctx.Err()
	}
}

func (f *fixture) setRoots(folders []string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.folders = folders
}

// change is what a watcher does, if one has been started.
func (f *fixture) change(uri string) {
	f.mu.Lock()
	changed := f.changed
	f.mu.Unlock()
	if changed != nil {
		changed(func(subscribed string) bool { return subscribed == uri })
	}
}

// A pipe is a stdio client inside a synctest bubble, where "the server has
// said all it will say" is a condition and not a guess.
type pipe struct {
	in    *io.PipeWriter
	ended chan error

	mu  sync.Mutex
	out bytes.Buffer
}

func (f *fixture) connect(t *testing.T, ctx context.Context) *pipe {
	in, toServer := io.Pipe()
	p := &pipe{in: toServer, ended: make(chan error, 1)}
	go func() { p.ended <- f.ServeStdio(ctx, in, p, StdioOptions{SetRoots: f.setRoots, Getenv: os.Getenv}) }()
	t.Cleanup(func() { toServer.Close() })
	return p
}

func (p *pipe) Write(data []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.out.Write(data)
}

// say sends lines and returns what the server has written since the last call.
func (p *pipe) say(lines ...string) string {
	for _, line := range lines {
		must(io.WriteString(p.in, line+"\n"))
	}
	synctest.Wait()
	p.mu.Lock()
	defer p.mu.Unlock()
	defer p.out.Reset()
	return p.out.String()
}

const (
	withApps    = `{"extensions":{"io.modelcontextprotocol/ui":{"mimeTypes":["text/html;profile=mcp-app"]}}}`
	modernMeta  = `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":` + withApps + `}`
	initialized = `{"jsonrpc":"2.0","method":"notifications/initialized"}`
)

func request(id any, method, params string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%v,"method":%q,"params":{%s}}`, id, method, params)
}

func opening(revision, capabilities string) string {
	return request(0, "initialize", fmt.Sprintf(`"protocolVersion":%q,"capabilities":%s`, revision, capabilities))
}

func adding(id any, word string) string {
	return request(id, "tools/call", `"name":"add","arguments":{"word":"`+word+`"}`)
}

func cancelling(id int) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":%d}}`, id)
}

func wantIn(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("want %s in: %.600s", part, got)
		}
	}
}

func wantEqual[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}
