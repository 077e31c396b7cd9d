//go:build linux && slow

package trust

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"ticklist/server/test/harness"
)

const (
	memoryCap = 512 << 20
	fileLimit = 32 << 20
	lineLimit = 250_000
	textLimit = 64 << 10
)

// limitCase is work at or past a limit. It must leave the list as it was.
type limitCase struct {
	content func() string
	work    func(t testing.TB, client *harness.Client)
	// budget is the processor time that the benchmark allows.
	budget time.Duration
}

func limitCases() map[string]limitCase {
	long := strings.Repeat("x", textLimit+1)
	small := func() string { return sample }
	levels := func(n int) func() string { return func() string { return nested(n) } }
	full := func() string { return fill(strings.Repeat("x", 4094) + "\n\n") }
	return map[string]limitCase{
		"a large file":     refusedFile(func() string { return fill("Some prose.\n") + sample }, "32 MiB"),
		"101 levels":       refusedFile(levels(101), "100 levels"),
		"5,000 levels":     refusedFile(levels(5000), "100 levels"),
		"bullets in a row": refusedFile(func() string { return strings.Repeat("- ", 1<<20) + "a" }, "100 levels"),
		"quotes in a row":  refusedFile(func() string { return fill(">") }, "100 levels"),
		"one line more":    refusedFile(func() string { return strings.Repeat("- a\n", lineLimit) + "- a" }, "250,000 lines"),
		"many bullets":     refusedFile(func() string { return "- a\n" + strings.Repeat("  "+strings.Repeat("- ", 60)+"a\n", lineLimit-1) }, "260,000 bullets"),
		"many fields":      refusedFile(func() string { return strings.Repeat("- [ ] a #b id:c needs:d"+strings.Repeat(",e", 98)+"\n", 10_000) }, "1,000,000 tags"),

		"name":            refusedCall(small, "add-todo", args{"name": long}, "64 KiB"),
		"notes":           refusedCall(small, "add-todo", args{"name": "Third", "notes": long}, "64 KiB"),
		"outline's text":  refusedCall(small, "add-todo", args{"outline": "- " + long}, "64 KiB"),
		"new name":        refusedCall(small, "update-todo", args{"keyword": "First", "name": long}, "64 KiB"),
		"further note":    refusedCall(small, "update-todo", args{"keyword": "First", "note": long}, "64 KiB"),
		"closing note":    refusedCall(small, "next-todo", args{"finish": "First", "note": long}, "64 KiB"),
		"outline's depth": refusedCall(small, "add-todo", args{"outline": nested(1500)}, "100 levels"),
		"one level more":  refusedCall(levels(100), "add-todo", args{"name": "Deeper", "parent": "Level 100."}, "100 levels"),
		"one task more":   refusedCall(full, "add-todo", args{"name": "Third"}, "32 MiB"),
		"a line too many": refusedCall(func() string { return "- [ ] First\n" + strings.Repeat("\n", lineLimit-1) }, "add-todo", args{"name": "Third"}, "250,000 lines"),

		"a message of 4 MiB":  refusedMessage(4 << 20),
		"a message of 64 MiB": refusedMessage(64 << 20),

		"a full file of ordinary tasks": {largestList(func(i int) string { return fmt.Sprint("- [ ] Task ", i) }), tickAndUndo, 10 * time.Second},
	}
}

func TestLimitsHoldUnderAMemoryCap(t *testing.T) {
	for name, c := range limitCases() {
		t.Run(name, func(t *testing.T) { underCap(t, c) })
	}
}

// BenchmarkLimits fails where a case takes more processor time than its budget.
func BenchmarkLimits(b *testing.B) {
	for name, c := range limitCases() {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if spent := underCap(b, c); spent > c.budget {
					b.Errorf("%v is more than %v", spent, c.budget)
				}
			}
		})
	}
}

// underCap runs a case against a server whose allocations fail past the cap, and
// checks that it answers afterwards. It returns the server's processor time.
func underCap(t testing.TB, c limitCase) time.Duration {
	t.Helper()
	content := c.content()
	dir, list := harness.Project(t, content)
	client := serveUnder(t, dir, "prlimit", fmt.Sprintf("--data=%d", memoryCap))
	if c.work(t, client); t.Failed() {
		t.FailNow()
	}
	spent, peak := usage(t, client.Process.Pid)
	t.Logf("spent %v, peaked at %s", spent, peak)
	harness.WantContent(t, list, content)
	harness.Write(t, list, sample)
	client.Must(t, "toggle-todo", args{"keyword": "First"})
	return spent
}

func usage(t testing.TB, pid int) (spent time.Duration, peak string) {
	const userTime, systemTime, tick = 13, 14, 10 * time.Millisecond
	stat := strings.Fields(harness.Read(t, fmt.Sprintf("/proc/%d/stat", pid)))
	for _, field := range []int{userTime, systemTime} {
		ticks, err := strconv.Atoi(stat[field])
		harness.Check(t, err)
		spent += time.Duration(ticks) * tick
	}
	_, status, _ := strings.Cut(harness.Read(t, fmt.Sprintf("/proc/%d/status", pid)), "VmHWM:")
	return spent, strings.Fields(status)[0] + " kB"
}

func nested(levels int) string {
	var list strings.Builder
	for level := range levels {
		fmt.Fprintf(&list, "%s- [ ] Level %d.\n", strings.Repeat("  ", level), level+1)
	}
	return list.String()
}

func fill(line string) string { return strings.Repeat(line, fileLimit/len(line)) }

func refusedFile(content func() string, words string) limitCase {
	return limitCase{content, func(t testing.TB, client *harness.Client) {
		client.Call("list-todos", nil).WantRefusal(t, words)
		client.Call("add-todo", args{"name": "Third"}).WantRefusal(t, words)
	}, time.Second}
}

func refusedCall(content func() string, tool string, arguments args, words string) limitCase {
	return limitCase{content, func(t testing.TB, client *harness.Client) {
		client.Call(tool, arguments).WantRefusal(t, words)
	}, time.Second}
}

func refusedMessage(size int) limitCase {
	return limitCase{func() string { return sample }, func(t testing.TB, client *harness.Client) {
		line, err := json.Marshal(args{"jsonrpc": "2.0", "id": -1, "method": "ping", "params": args{"x": strings.Repeat("x", size)}})
		harness.Check(t, err)
		client.WriteLine(line)
		select {
		case answer := <-client.Notices:
			if answer.Error == nil || !strings.Contains(answer.Error.Message, "4 MiB") {
				t.Errorf("got %+v", answer)
			}
		case <-time.After(harness.Timeout):
			t.Error("no answer")
		}
	}, time.Second}
}

func tickAndUndo(t testing.TB, client *harness.Client) {
	client.Must(t, "list-todos", nil)
	client.Must(t, "toggle-todo", args{"keyword": "Last"})
	client.Must(t, "undo-todo", nil)
}
