// Package load drives the HTTP server with many clients at once. The server
// runs in this process, so that its goroutines and heap can be counted.
// `npm test -- load` prints the figures.
package load

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"ticklist/server/internal/mcp"
	"ticklist/server/internal/service"
	"ticklist/server/internal/tools"
	"ticklist/server/internal/workspace"
	"ticklist/server/test/harness"
)

const (
	token         = "a-token-for-tests"
	clients       = 64
	callsPerRound = 10
	// heapAllowance covers what the runtime keeps of ended goroutines, and tables that do not shrink.
	heapAllowance = 256 << 10
	emptyList     = "# Load\n\n"
)

// TestLoad is short enough for the race detector.
func TestLoad(t *testing.T) { load(t, clients) }

func BenchmarkLoad(b *testing.B) {
	for b.Loop() {
		load(b, 10_000/callsPerRound)
	}
}

func load(t testing.TB, rounds int) {
	dir, list := harness.Project(t, emptyList)
	url := serve(t, dir)
	// rest starts whatever starts once, and leaves the server the same short list to remember before and after.
	rest := func() (goroutines int, heap uint64) {
		harness.Write(t, list, emptyList)
		drive(t, url, clients, clients)
		return idleGoroutines(t), liveHeap()
	}
	goroutines, heap := rest()
	harness.Write(t, list, emptyList)

	started := time.Now()
	latencies := drive(t, url, clients, rounds)
	elapsed, calls := time.Since(started), len(latencies)
	if calls != rounds*callsPerRound {
		t.Fatalf("%d calls were answered", calls)
	}
	slices.Sort(latencies)
	percentile := func(p int) time.Duration { return latencies[(calls-1)*p/100].Round(10 * time.Microsecond) }
	t.Logf("%d clients, %d calls: %.0f calls a second; median %v, 99th percentile %v, slowest %v",
		clients, calls, float64(calls)/elapsed.Seconds(), percentile(50), percentile(99), percentile(100))

	content := harness.Read(t, list)
	for round := range rounds {
		if name := taskName(round); strings.Count(content, name) != 1 || !strings.Contains(content, "- [x] "+name+"\n") {
			t.Fatalf("%q is not in the list once, ticked", name)
		}
	}
	_, heapAfter := rest()
	harness.WaitUntil(t, fmt.Sprint("the goroutines are back to ", goroutines), func() bool { return runtime.NumGoroutine() <= goroutines })
	t.Logf("goroutines: %d before, %d after; heap: %d KiB before, %d KiB after", goroutines, runtime.NumGoroutine(), heap>>10, heapAfter>>10)
	if heapAfter > heap+heapAllowance {
		t.Error("the heap did not return to its size")
	}
}

func serve(t testing.TB, dir string) (url string) {
	home := t.TempDir()
	for _, name := range []string{"HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME"} {
		t.Setenv(name, home)
	}
	ws, err := workspace.New(workspace.Config{Roots: []string{dir}})
	harness.Check(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	harness.Check(t, err)
	server := tools.NewServer(service.New(ws), tools.Options{Version: "test"})
	ended := make(chan error, 1)
	go func() { ended <- server.ServeStreamableHTTP(t.Context(), listener, mcp.HTTPOptions{Token: token}) }()
	t.Cleanup(func() { harness.Check(t, <-ended) })
	return "http://" + listener.Addr().String() + "/mcp"
}

// drive shares out the rounds among new clients, and returns the latency of each call.
func drive(t testing.TB, url string, clients, rounds int) []time.Duration {
	var started atomic.Int64
	var running sync.WaitGroup
	latencies := make([][]time.Duration, clients)
	for i := range clients {
		running.Go(func() {
			c := &client{Client: http.Client{Transport: &http.Transport{}}, url: url, style: style(i) % styles}
			ctx, hangUp := context.WithCancel(t.Context())
			err := c.open(ctx)
			for round := int(started.Add(1)) - 1; err == nil && round < rounds; round = int(started.Add(1)) - 1 {
				err = playRound(ctx, c, taskName(round))
			}
			hangUp()
			if err := errors.Join(err, c.close(t.Context())); err != nil {
				t.Error(err)
			}
			latencies[i] = c.latencies
		})
	}
	running.Wait()
	return slices.Concat(latencies...)
}

func taskName(round int) string { return fmt.Sprintf("Task %04d", round) }

// playRound makes two writes and eight reads, which must see the writes before them.
func playRound(ctx context.Context, c *client, name string) error {
	return errors.Join(
		c.request(ctx, "tools/list", object{}, "add-todo"),
		c.call(ctx, "list-todos", object{}, ""),
		c.call(ctx, "add-todo", object{"name": name}, name),
		c.call(ctx, "list-todos", object{"keyword": name}, "❎"),
		c.call(ctx, "list-todos", object{"status": "ready"}, "❎"),
		c.call(ctx, "list-todos", object{"query": name}, name),
		c.call(ctx, "toggle-todo", object{"keyword": name, "done": true}, name),
		c.call(ctx, "list-todos", object{"keyword": name}, "✅"),
		c.request(ctx, "resources/list", object{}, "TODO.md"),
		c.request(ctx, "resources/read", object{"uri": "todo://list/TODO.md"}, "- [x] "+name),
	)
}

// idleGoroutines counts them once no connection is left, at either end.
func idleGoroutines(t testing.TB) (count int) {
	stacks := make([]byte, 1<<20)
	harness.WaitUntil(t, "every connection is closed", func() bool {
		all := string(stacks[:runtime.Stack(stacks, true)])
		count = strings.Count(all, "\n\ngoroutine ") + 1
		return !strings.Contains(all, "net/http.(*conn") && !strings.Contains(all, "net/http.(*persistConn") && !strings.Contains(all, "http.(*client)")
	})
	return count
}

func liveHeap() uint64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // the second empties the pools
	runtime.ReadMemStats(&stats)
	return stats.HeapAlloc
}
