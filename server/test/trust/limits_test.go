//go:build linux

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
	textLimit = 64 << 10
)

// underCap runs work against a server whose allocations fail past the cap, and
// checks that it answers afterwards. It bounds the processor time that the server
// spent, which unlike the clock does not depend on the machine's load.
func underCap(t *testing.T, content string, budget time.Duration, work func(client *harness.Client)) {
	t.Helper()
	dir, list := harness.Project(t, content)
	client := serveUnder(t, dir, "prlimit", fmt.Sprintf("--data=%d", memoryCap))
	work(client)
	if t.Failed() {
		return
	}
	spent, peak := usage(t, client.Process.Pid)
	if t.Logf("spent %v, peaked at %s", spent, peak); spent > budget {
		t.Errorf("that is more than %v", budget)
	}
	harness.WantContent(t, list, content)
	harness.Write(t, list, sample)
	client.Must(t, "toggle-todo", args{"keyword": "First"})
}

func usage(t *testing.T, pid int) (spent time.Duration, peak string) {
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

func TestAFilePastALimitIsRefused(t *testing.T) {
	for name, c := range map[string]struct {
		content func() string
		words   string
	}{
		"size":             {func() string { return fill("Some prose.\n") + sample }, "32 MiB"},
		"101 levels":       {func() string { return nested(101) }, "100 levels"},
		"5,000 levels":     {func() string { return nested(5000) }, "100 levels"},
		"bullets in a row": {func() string { return strings.Repeat("- ", 1<<20) + "a" }, "100 levels"},
		"quotes in a row":  {func() string { return fill(">") }, "100 levels"},
	} {
		t.Run(name, func(t *testing.T) {
			underCap(t, c.content(), time.Second, func(client *harness.Client) {
				client.Call("list-todos", nil).WantRefusal(t, c.words)
				client.Call("add-todo", args{"name": "Third"}).WantRefusal(t, c.words)
			})
		})
	}
}

func TestAnArgumentPastALimitIsRefused(t *testing.T) {
	long := strings.Repeat("x", textLimit+1)
	for name, c := range map[string]struct {
		content, tool string
		arguments     args
		words         string
	}{
		"name":            {sample, "add-todo", args{"name": long}, "64 KiB"},
		"notes":           {sample, "add-todo", args{"name": "Third", "notes": long}, "64 KiB"},
		"outline's text":  {sample, "add-todo", args{"outline": "- " + long}, "64 KiB"},
		"new name":        {sample, "update-todo", args{"keyword": "First", "name": long}, "64 KiB"},
		"further note":    {sample, "update-todo", args{"keyword": "First", "note": long}, "64 KiB"},
		"closing note":    {sample, "next-todo", args{"finish": "First", "note": long}, "64 KiB"},
		"outline's depth": {sample, "add-todo", args{"outline": nested(1500)}, "100 levels"},
		"one level more":  {nested(100), "add-todo", args{"name": "Deeper", "parent": "Level 100."}, "100 levels"},
		"a full file":     {fill(strings.Repeat("x", 4094) + "\n\n"), "add-todo", args{"name": "Third"}, "32 MiB"},
	} {
		t.Run(name, func(t *testing.T) {
			underCap(t, c.content, time.Second, func(client *harness.Client) {
				client.Call(c.tool, c.arguments).WantRefusal(t, c.words)
			})
		})
	}
}

func TestAMessagePastTheLimitIsRefused(t *testing.T) {
	for _, size := range []int{4 << 20, 64 << 20} {
		underCap(t, sample, time.Second, func(client *harness.Client) {
			line, err := json.Marshal(args{"jsonrpc": "2.0", "id": -1, "method": "ping", "params": args{"x": strings.Repeat("x", size)}})
			harness.Check(t, err)
			client.WriteLine(line)
			select {
			case answer := <-client.Notices:
				if answer.Error == nil || !strings.Contains(answer.Error.Message, "4 MiB") {
					t.Errorf("got %+v", answer)
				}
			case <-time.After(harness.Patience):
				t.Error("no answer")
			}
		})
	}
}

func TestAFullFileOfOrdinaryTasksWorksUnderTheCap(t *testing.T) {
	var tasks strings.Builder
	for i := 0; tasks.Len() < fileLimit-100; i++ {
		fmt.Fprintf(&tasks, "- [ ] Task %07d, of about the usual length here\n", i)
	}
	underCap(t, tasks.String()+"- [ ] Last\n", 10*time.Second, func(client *harness.Client) {
		client.Must(t, "list-todos", nil)
		client.Must(t, "toggle-todo", args{"keyword": "Last"})
		client.Must(t, "undo-todo", nil)
	})
}
