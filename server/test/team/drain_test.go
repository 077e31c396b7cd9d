//go:build slow

package team

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"ticklist/server/test/harness"
)

const (
	agents = 8
	tasks  = 80
)

// needs gives each task after the first sixteen one or two prerequisites.
func needs(task int) []int {
	switch {
	case task < 16:
		return nil
	case task%3 == 0:
		return []int{task - 16, task - 11}
	}
	return []int{task - 16}
}

// ledger is what the test knows apart from the product.
type ledger struct {
	sync.Mutex // it also gives the turn to merge into main
	handedTo   map[int]string
	merged     map[int]bool
	kills      int
}

var inProgress = regexp.MustCompile(`\[/\] Job (\d+)\..*@(\w+)`)

func TestEightAgentsDrainThePlan(t *testing.T) {
	var list strings.Builder
	for task := range tasks {
		fmt.Fprintf(&list, "- [ ] Job %d. id:j%d", task, task)
		for _, needed := range needs(task) {
			fmt.Fprintf(&list, " needs:j%d", needed)
		}
		list.WriteString("\n")
	}
	main := newRepo(t, list.String())
	main.run("git-setup")
	main.commit()
	book := &ledger{handedTo: map[int]string{}, merged: map[int]bool{}}
	var team sync.WaitGroup
	var worktrees []checkout
	for i := range agents {
		worktrees = append(worktrees, main.worktree(fmt.Sprint("agent", i)))
	}
	for i, c := range worktrees {
		team.Go(func() { work(main, c, fmt.Sprint("agent", i), rand.New(rand.NewPCG(13, uint64(i))), book) })
	}
	team.Wait()
	if ticked := strings.Count(main.list(), "- [x] "); ticked != tasks || strings.Count(main.list(), "\n") != tasks || book.kills == 0 {
		t.Errorf("after %d kills main has %d ticks:\n%s", book.kills, ticked, main.list())
	}
	t.Logf("%d tasks were handed out, and %d servers killed", len(book.handedTo), book.kills)
}

// work is one agent. A conflict fails the test, as does any other failure of git.
func work(main, c checkout, name string, random *rand.Rand, book *ledger) {
	t := c.t
	agent := harness.Connect(t, c.command("serve"))
	catchUp := func() {
		c.git([]string{"rebase", "merge"}[random.IntN(2)], "--autostash", "main")
	}
	for deadline := time.Now().Add(5 * harness.Timeout); !t.Failed() && time.Now().Before(deadline); {
		if random.IntN(8) == 0 {
			agent.Start("next-todo", harness.Args{"owner": name})
			for range random.IntN(3) { // which moves the moment of the kill
				c.git("rev-parse", "HEAD")
			}
			agent.Kill()
			book.Lock()
			book.kills++
			book.Unlock()
			agent = harness.Connect(t, c.command("serve"))
		}
		reply := agent.Must(t, "next-todo", harness.Args{"owner": name})
		claims := inProgress.FindAllStringSubmatch(c.list(), -1)
		if len(claims) == 0 {
			if strings.Contains(reply, "All done") {
				return
			}
			catchUp()
			continue
		}
		task, _ := strconv.Atoi(claims[0][1])
		book.Lock()
		if earlier := book.handedTo[task]; earlier != "" || len(claims) > 1 || claims[0][2] != name {
			t.Errorf("%s holds %q, and job %d was handed to %q", name, claims, task, earlier)
		}
		book.handedTo[task] = name
		for _, needed := range needs(task) {
			if !book.merged[needed] {
				t.Errorf("job %d was handed out before %d was merged", task, needed)
			}
		}
		book.Unlock()

		if random.IntN(2) == 0 {
			c.commit()
		}
		if random.IntN(2) == 0 {
			catchUp()
		}
		harness.Write(t, fmt.Sprint(c.dir, "/job", task), name)
		agent.Must(t, "toggle-todo", harness.Args{"keyword": fmt.Sprint("j", task), "done": true})
		c.commit()
		func() {
			book.Lock()
			defer book.Unlock()
			if book.merged[task] = true; random.IntN(3) == 0 {
				main.git("merge", "--squash", name)
				main.commit()
				c.git("reset", "--hard", "main")
			} else {
				main.git("merge", name)
			}
		}()
	}
}
