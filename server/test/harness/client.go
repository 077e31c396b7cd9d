package harness

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"
)

// Timeout is how long a test waits for what must happen. It is no speed target.
const Timeout = time.Minute

// Args are a tool's arguments, or a request's parameters.
type Args = map[string]any

// Reply is what a tool answered. Err is set where the server gave no result:
// it sent a protocol error, died or hung.
type Reply struct {
	Text    string
	IsError bool
	Err     error
}

// OK reports whether the server acknowledged the call.
func (r Reply) OK() bool { return r.Err == nil && !r.IsError }

// WantRefusal fails the test unless the tool failed, in words that name the cause.
func (r Reply) WantRefusal(t testing.TB, words string) {
	t.Helper()
	if r.Err != nil || !r.IsError || !strings.Contains(r.Text, words) {
		t.Errorf("got %.400q (isError %v, %v), want a refusal with %q", r.Text, r.IsError, r.Err, words)
	}
}

// Message is one line from the server.
type Message struct {
	ID     int             `json:"id"`
	Method string          `json:"method"`
	Result json.RawMessage `json:"result"`
	Error  *struct {
		Code    int    `json:"code"`
		Message string `json:"message"`
	} `json:"error"`
}

// Client is a minimal MCP client on a server's stdio. It is safe for concurrent use.
type Client struct {
	Process *os.Process
	// Notices has the server's notifications, and the errors that answer no request.
	Notices <-chan Message

	stdin  io.WriteCloser
	exited chan struct{}

	sending sync.Mutex
	lastID  int
	pending sync.Map // id -> chan Message
}

// Serve starts `ticklist --root dir serve` for a user of its own.
func Serve(t testing.TB, dir string) *Client {
	t.Helper()
	return Connect(t, Command(dir, t.TempDir(), "--root", dir, "serve"))
}

// Connect starts cmd and initializes it. The server ends with the test.
func Connect(t testing.TB, cmd *exec.Cmd) *Client {
	t.Helper()
	stdin, err := cmd.StdinPipe()
	Check(t, err)
	stdout, err := cmd.StdoutPipe()
	Check(t, err)
	cmd.Stderr = os.Stderr
	Check(t, cmd.Start())
	notices := make(chan Message, 4096)
	c := &Client{Process: cmd.Process, Notices: notices, stdin: stdin, exited: make(chan struct{})}
	go func() {
		defer close(c.exited)
		c.receive(stdout, notices)
		_ = cmd.Wait()
	}()
	t.Cleanup(c.Close)

	_, err = c.Request("initialize", Args{
		"protocolVersion": "2025-11-25", "capabilities": Args{}, "clientInfo": Args{"name": "harness", "version": "1"},
	})
	Check(t, err)
	c.WriteLine([]byte(`{"jsonrpc":"2.0","method":"notifications/initialized"}`))
	return c
}

func (c *Client) receive(stdout io.Reader, notices chan<- Message) {
	for decoder := json.NewDecoder(bufio.NewReader(stdout)); ; {
		var message Message
		if decoder.Decode(&message) != nil {
			return
		}
		if waiting, ok := c.pending.LoadAndDelete(message.ID); ok {
			waiting.(chan Message) <- message
		} else if len(notices) < cap(notices) {
			notices <- message
		}
	}
}

// WriteLine sends any bytes. A dead server shows in the next reply.
func (c *Client) WriteLine(line []byte) {
	c.sending.Lock()
	defer c.sending.Unlock()
	_, _ = c.stdin.Write(append(line, '\n'))
}

func (c *Client) send(method string, params Args) (await func() (json.RawMessage, error)) {
	c.sending.Lock()
	defer c.sending.Unlock()
	c.lastID++
	answer := make(chan Message, 1)
	c.pending.Store(c.lastID, answer)
	err := json.NewEncoder(c.stdin).Encode(Args{"jsonrpc": "2.0", "id": c.lastID, "method": method, "params": params})
	return func() (json.RawMessage, error) {
		if err != nil {
			return nil, err
		}
		return c.await(answer)
	}
}

func (c *Client) await(answer chan Message) (json.RawMessage, error) {
	var message Message
	select {
	case message = <-answer:
	case <-c.exited:
		if len(answer) == 0 {
			return nil, errors.New("the server ended without an answer")
		}
		message = <-answer
	case <-time.After(Timeout):
		return nil, errors.New("the server did not answer")
	}
	if message.Error != nil {
		return nil, fmt.Errorf("error %d: %s", message.Error.Code, message.Error.Message)
	}
	return message.Result, nil
}

// Request sends a request and waits for its result.
func (c *Client) Request(method string, params Args) (json.RawMessage, error) {
	return c.send(method, params)()
}

// Start sends a tool call without waiting for its reply.
func (c *Client) Start(tool string, args Args) (await func() Reply) {
	if args == nil {
		args = Args{}
	}
	awaitResult := c.send("tools/call", Args{"name": tool, "arguments": args})
	return func() Reply {
		raw, err := awaitResult()
		var result struct {
			Content []struct{ Text string }
			IsError bool
		}
		if err == nil {
			err = json.Unmarshal(raw, &result)
		}
		reply := Reply{IsError: result.IsError, Err: err}
		for _, part := range result.Content {
			reply.Text += part.Text
		}
		return reply
	}
}

// Call calls a tool.
func (c *Client) Call(tool string, args Args) Reply { return c.Start(tool, args)() }

// Must calls a tool that has to succeed, and returns its text.
func (c *Client) Must(t testing.TB, tool string, args Args) string {
	t.Helper()
	reply := c.Call(tool, args)
	if !reply.OK() {
		t.Fatalf("%s %.200v: %+v", tool, args, reply)
	}
	return reply.Text
}

// AwaitNotices waits until each of the notifications has come, in any order.
func (c *Client) AwaitNotices(t testing.TB, methods ...string) {
	t.Helper()
	missing := map[string]bool{}
	for _, method := range methods {
		missing[method] = true
	}
	for late := time.After(Timeout); len(missing) > 0; {
		select {
		case notice := <-c.Notices:
			delete(missing, notice.Method)
		case <-late:
			t.Fatalf("these notifications never came: %v", missing)
		}
	}
}

// Kill ends the server at once, as kill -9 does.
func (c *Client) Kill() {
	_ = c.Process.Kill()
	<-c.exited
}

// Close ends the server as a host does, by closing its input.
func (c *Client) Close() {
	_ = c.stdin.Close()
	select {
	case <-c.exited:
	case <-time.After(Timeout):
		c.Kill()
	}
}
