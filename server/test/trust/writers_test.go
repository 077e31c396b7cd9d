//go:build linux

package trust

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
	"testing"

	"ticklist/server/test/harness"
)

// eightServers each have their own home, temporary and XDG folders.
func eightServers(t *testing.T, dir string) (clients []*harness.Client) {
	for range 8 {
		clients = append(clients, harness.Serve(t, dir))
	}
	return clients
}

func TestEightProcessesKeepAThousandTasks(t *testing.T) {
	t.Parallel()
	dir := t.TempDir() // so that they also race to create the list
	harness.AddAtOnce(t, eightServers(t, dir), 125, dir+"/TODO.md")
	harness.WantOnly(t, dir, "TODO.md")
}

func TestPipelinedCallsKeepTheirOrder(t *testing.T) {
	t.Parallel()
	dir, list := harness.Project(t, sample)
	client, want := harness.Serve(t, dir), sample
	var replies []func() harness.Reply
	for i := range 50 {
		name := fmt.Sprintf("Step %02d", i)
		replies = append(replies, client.Start("add-todo", args{"name": name}), client.Start("toggle-todo", args{"keyword": name}))
		want += "- [x] " + name + "\n"
	}
	for i, await := range replies {
		if reply := await(); !reply.OK() {
			t.Errorf("call %d: %+v", i, reply)
		}
	}
	harness.WantContent(t, list, want)
}

func TestEightOwnersAreEachHandedATaskOnce(t *testing.T) {
	t.Parallel()
	const jobs = 80
	var content strings.Builder
	for i := range jobs {
		fmt.Fprintf(&content, "- [ ] Job %02d\n", i)
	}
	dir, list := harness.Project(t, content.String())
	claim := regexp.MustCompile(`🔄.*(Job \d\d)`)
	handedOut := make(chan string, 8*jobs)
	var agents sync.WaitGroup
	for i, client := range eightServers(t, dir) {
		agents.Go(func() {
			request := args{"owner": fmt.Sprintf("agent%d", i)}
			for range jobs {
				reply := client.Call("next-todo", request)
				if !reply.OK() {
					t.Errorf("%v: %+v", request, reply)
					return
				}
				// With nothing ready, the reply may show what others have claimed.
				job := claim.FindStringSubmatch(reply.Text)
				if job == nil || strings.Contains(reply.Text, "Nothing is ready") {
					return
				}
				handedOut <- job[1]
				request["finish"] = job[1]
			}
		})
	}
	agents.Wait()
	close(handedOut)
	seen := map[string]bool{}
	for job := range handedOut {
		if seen[job] {
			t.Errorf("%s was handed out twice", job)
		}
		seen[job] = true
	}
	if done := strings.Count(harness.Read(t, list), "- [x] Job"); len(seen) != jobs || done != jobs {
		t.Errorf("of %d tasks, %d were handed out and %d are done", jobs, len(seen), done)
	}
}

func TestReadingCreatesNothingAndWritingOnlyTheList(t *testing.T) {
	t.Parallel()
	dir, home := t.TempDir(), t.TempDir()
	client := harness.Connect(t, harness.Command(dir, home, "--root", dir, "serve"))
	client.Must(t, "list-todos", nil)
	_, err := client.Request("resources/list", args{})
	harness.Check(t, err)
	if outcome := harness.Run(t, harness.Command(dir, home, "list", "--all", "--json")); outcome.Code != 0 {
		t.Errorf("%+v", outcome)
	}
	for _, tool := range []string{"toggle-todo", "remove-todo"} {
		client.Call(tool, args{"keyword": "First"}).WantRefusal(t, "")
	}
	harness.WantOnly(t, dir)
	harness.WantOnly(t, home)

	client.Must(t, "add-todo", args{"outline": "- First\n- Second\n"})
	client.Must(t, "toggle-todo", args{"keyword": "First"})
	client.Must(t, "remove-todo", args{"keyword": "Second"})
	client.Must(t, "undo-todo", nil)
	harness.WantOnly(t, dir, "TODO.md")
}
