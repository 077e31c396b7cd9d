package mcp

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

var waiting = request(1, "tools/call", `"name":"wait",`+modernMeta)

func TestPipelinedCallsKeepTheirOrderAndOutliveEOF(t *testing.T) {
	f := newFixture()
	var lines, words []string
	for i := range 500 {
		words = append(words, strconv.Itoa(i))
		lines = append(lines, adding(i, words[i]))
	}
	var out bytes.Buffer
	wantEqual(t, "error", f.ServeStdio(t.Context(), strings.NewReader(strings.Join(lines, "\r\n")), &out, StdioOptions{}), nil)
	wantEqual(t, "order", strings.Join(f.words, " "), strings.Join(words, " "))
	wantEqual(t, "replies", strings.Count(out.String(), "Added"), len(lines))
}

func TestCancellation(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture()
		client := f.connect(t, t.Context())
		wantEqual(t, "while a call runs", client.say(waiting, adding(2, "dropped"), adding(3, "kept"), cancelling(2)), "")
		wantIn(t, client.say(request(4, "ping", "")), `"id":4,"result":{}`)
		replies := client.say(cancelling(1))
		wantIn(t, replies, `"id":3`)
		wantEqual(t, "replies", strings.Count(replies, "\n"), 1)
		wantEqual(t, "words", strings.Join(f.words, " "), "kept")
	})
}

func TestStoppingDrainsButNotForEver(t *testing.T) {
	for _, finishes := range []bool{true, false} {
		synctest.Test(t, func(t *testing.T) {
			f := newFixture()
			ctx, stop := context.WithCancel(t.Context())
			client := f.connect(t, ctx)
			client.say(waiting)
			stop()
			client.say()
			wantEqual(t, "returned with a call in flight", len(client.ended), 0)
			if finishes {
				close(f.proceed)
				wantIn(t, client.say(), "Waited")
			}
			wantEqual(t, "error", <-client.ended, nil)
		})
	}
}

func TestAClientThatStopsReadingHoldsNoTurnToWrite(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture()
		unread, out := io.Pipe()
		ended := make(chan error)
		go func() { ended <- f.ServeStdio(t.Context(), strings.NewReader(adding(1, "stuck")), out, StdioOptions{}) }()
		synctest.Wait()
		wantIn(t, f.connect(t, t.Context()).say(adding(1, "other")), "Added other")
		unread.Close()
		if err := <-ended; !errors.Is(err, io.ErrClosedPipe) {
			t.Errorf("got %v, want the failed write", err)
		}
	})
}

func TestMessageLimit(t *testing.T) {
	fill := func(format string, size int) string {
		return fmt.Sprintf(format, strings.Repeat("x", size-len(format)+len("%s")))
	}
	idFirst := adding(7, "%s")
	idLast := `{"method":"tools/call","params":{"name":"add","arguments":{"id":1,"word":"%s"}},"jsonrpc":"2.0","id":"last"}`
	idInside := `{"method":"tools/call","params":{"word":"%s","id":9}}`
	synctest.Test(t, func(t *testing.T) {
		f := newFixture()
		client := f.connect(t, t.Context())
		wantIn(t, client.say(fill(idFirst, maxMessageBytes+1)), `"id":7,"error":{"code":-32600`, "4 MiB")
		wantIn(t, client.say(fill(idLast, 3*maxMessageBytes)), `"id":"last","error":{"code":-32600`)
		wantIn(t, client.say(fill(idInside, maxMessageBytes+1)), `{"jsonrpc":"2.0","error":{"code":-32600`)
		wantEqual(t, "words added", len(f.words), 0)
		wantIn(t, client.say(fill(idFirst, maxMessageBytes)+"\r"), "Added xxx")
	})
}

func TestLargeMessagesDoNotPileUpBehindASlowCall(t *testing.T) {
	const sent = maxQueuedBytes/maxMessageBytes + 1
	large := adding(2, "large") + strings.Repeat(" ", maxMessageBytes-len(adding(2, "large"))) + "\n"
	synctest.Test(t, func(t *testing.T) {
		f := newFixture()
		client := f.connect(t, t.Context())
		client.say(waiting)
		taken := make(chan int, sent)
		go func() {
			for range sent {
				taken <- must(io.WriteString(client.in, large))
			}
		}()
		synctest.Wait()
		wantEqual(t, "messages read ahead", len(taken), sent-1) // the last waits for room
		close(f.proceed)
		wantEqual(t, "replies", strings.Count(client.say(), "Added"), sent)
	})
}

func TestBytesThatARecordingCannotHold(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client := newFixture().connect(t, t.Context())
		wantIn(t, client.say("\xef\xbb\xbf"+adding(1, "marked")), "Added marked")
		wantIn(t, client.say(adding(2, "caf\xe9")), "-32700", "not UTF-8")
		wantIn(t, client.say(strings.Repeat("[", 100_000)), "-32700")
		wantEqual(t, "reply to blank lines", client.say("", " \t\r"), "")
	})
}

func TestAClientThatNeverNamesItsRootsIsServedAfterAWait(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client := newFixture().connect(t, t.Context())
		wantIn(t, client.say(opening(newestLegacy, `{"roots":{}}`), initialized), "roots/list")
		wantEqual(t, "reply before the roots", client.say(adding(1, "late")), "")
		time.Sleep(rootsTimeout) // the bubble's clock
		wantIn(t, client.say(), "Added late")
	})
}

func TestPages(t *testing.T) {
	all := make([]Resource, 2*pageSize+1)
	for i := range all {
		all[i].Name = strconv.Itoa(i)
	}
	synctest.Test(t, func(t *testing.T) {
		client := newFixture(func(c *Config) {
			c.ListResources = func(context.Context, Caller) ([]Resource, error) { return all, nil }
		}).connect(t, t.Context())
		seen, cursor := 0, ""
		for range 3 {
			var answer struct {
				Result struct {
					Resources  []Resource
					NextCursor string
				}
			}
			wantEqual(t, "error", json.Unmarshal([]byte(client.say(request(1, "resources/list", `"cursor":"`+cursor+`"`))), &answer), nil)
			for _, resource := range answer.Result.Resources {
				wantEqual(t, "name", resource.Name, strconv.Itoa(seen))
				seen++
			}
			cursor = answer.Result.NextCursor
		}
		wantEqual(t, "resources", seen, len(all))
		wantEqual(t, "cursor of the last page", cursor, "")
	})
}

func TestReadOnlyOffersOnlyWhatReads(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(func(c *Config) { c.ReadOnly = true })
		wantEqual(t, "tools", len(f.ToolDefinitions(Caller{})), 1)
		wantIn(t, f.connect(t, t.Context()).say(adding(1, "no")), "-32602", "read-only")
		wantEqual(t, "words added", len(f.words), 0)
	})
}

// FuzzFraming checks that any bytes leave the server answering, in valid messages only.
func FuzzFraming(f *testing.F) {
	for _, path := range must(filepath.Glob("testdata/*.txt")) {
		for line := range strings.Lines(string(must(os.ReadFile(path)))) {
			if sent, ok := strings.CutPrefix(line, "> "); ok {
				f.Add([]byte(sent))
			}
		}
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		server := newFixture(func(c *Config) { c.Tools = c.Tools[:2] }) // none that waits or panics
		input := opening(batchRevision, "{}") + "\n" + string(data) + "\n" + adding(`"after"`, "alive")
		var out bytes.Buffer
		wantEqual(t, "error", server.ServeStdio(t.Context(), strings.NewReader(input), &out, StdioOptions{SetRoots: server.setRoots}), nil)
		wantIn(t, out.String(), `"id":"after","result"`)
		for line := range bytes.Lines(out.Bytes()) {
			messages, _ := decode(line, true)
			for _, m := range messages {
				if m.invalid != nil || m.id != "" && !validID(m.id) || bytes.Contains(m.response, []byte(`"code":-32603`)) {
					t.Errorf("the server wrote %s", line)
				}
			}
		}
	})
}
