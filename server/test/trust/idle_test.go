//go:build linux

package trust

import (
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"ticklist/server/test/harness"
)

// runTime is exact, unlike the ticks that usage adds up.
func runTime(b *testing.B, pid int) (spent time.Duration) {
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", pid))
	for _, thread := range threads {
		nanoseconds, err := strconv.ParseInt(strings.Fields(harness.Read(b, thread))[0], 10, 64)
		harness.Check(b, err)
		spent += time.Duration(nanoseconds)
	}
	if spent == 0 {
		b.Fatal("the kernel keeps no scheduler statistics")
	}
	return spent
}

// BenchmarkIdle measures servers that only watch. It waits long enough for two
// of the watcher's audits and one of Go's periodic collections.
func BenchmarkIdle(b *testing.B) {
	const rest, target = 130 * time.Second, 0.1
	servers := map[string]int{}
	for _, c := range []struct{ lists, tasks int }{{1, 100}, {1, 100_000}, {31, 100}, {500, 100}} {
		dir := b.TempDir()
		client := harness.Serve(b, dir)
		for i := range c.lists {
			list := filepath.Join(dir, strconv.Itoa(i), "TODO.md")
			harness.Write(b, list, strings.Repeat("- [ ] A task of about the length that people write\n", c.tasks))
			client.Must(b, "list-todos", args{"file": list})
		}
		servers[fmt.Sprintf("%d × %d tasks", c.lists, c.tasks)] = client.Process.Pid
	}
	time.Sleep(2 * time.Second) // for the last request's garbage
	before, start := map[string]time.Duration{}, time.Now()
	for name, pid := range servers {
		before[name] = runTime(b, pid)
	}
	for b.Loop() {
		time.Sleep(rest)
	}
	for name, pid := range servers {
		share := 100 * float64(runTime(b, pid)-before[name]) / float64(time.Since(start))
		if b.Logf("%s: %.3f%% of a core", name, share); share >= target {
			b.Errorf("that is past %v%%", target)
		}
	}
}
