//go:build slow

package team

import (
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"ticklist/server/test/harness"
)

const agents = 8

func TestEightAgentsDrainAListWithDependencies(t *testing.T) {
	var list strings.Builder
	needs := make([][]int, 80)
	for task := range needs {
		if task >= 16 {
			needs[task] = []int{task - 16, task - 11}[:1+task%2]
		}
		fmt.Fprintf(&list, "- [ ] Job %d. id:j%[1]d", task)
		for _, needed := range needs[task] {
			fmt.Fprintf(&list, " needs:j%d", needed)
		}
		list.WriteString("\n")
	}
	drain(newRepo(t, list.String()), needs)
}

// Each phase has a step that all follow, six side by side, and one that follows them all.
func TestEightAgentsDrainASpecKitPlan(t *testing.T) {
	var list strings.Builder
	list.WriteString("# Tasks: Shop\n\n## Format: `[ID] [P?] [Story] Description`\n\n- **[P]**: Can run in parallel\n")
	needs := make([][]int, 24)
	for task := range needs {
		step, parallel, follows, remark := task%8, "[P] ", task-task%8+1, ""
		switch step {
		case 0:
			fmt.Fprintf(&list, "\n## Phase %d: Part\n\n", task/8+1)
			parallel, follows = "", task
		case 6:
			needs[task], remark = []int{task - 1}, fmt.Sprintf(" (depends on T%03d)", task)
		case 7:
			parallel, follows = "", task
		}
		for earlier := range follows {
			needs[task] = append(needs[task], earlier)
		}
		fmt.Fprintf(&list, "- [ ] T%03d %sJob %d. in src/job%[3]d.go%s\n", task+1, parallel, task, remark)
	}
	drain(newRepoWith(t, "specs/001-shop/tasks.md", list.String()), needs)
}

// ledger is what the test knows apart from the product.
type ledger struct {
	needs   [][]int    // by task
	merging sync.Mutex // the turn to merge into main

	sync.Mutex
	handedTo map[int]string
	merged   int
	moved    chan struct{} // closed at the next merge
	kills    int
	busiest  int // the most tasks that were out at once
}

func drain(main checkout, needs [][]int) {
	t, want := main.t, strings.ReplaceAll(main.list(), "[ ]", "[x]")
	main.run("git-setup")
	main.commit()
	book := &ledger{handedTo: map[int]string{}, moved: make(chan struct{}), needs: needs}
	var workers []*worker
	for i := range agents {
		name := fmt.Sprint("agent", i)
		workers = append(workers, &worker{checkout: main.worktree(name), main: main, name: name, book: book, random: rand.New(rand.NewPCG(13, uint64(i)))})
	}
	var team sync.WaitGroup
	for _, w := range workers {
		team.Go(w.work)
	}
	team.Wait()
	if regexp.MustCompile(` @agent\d`).ReplaceAllString(main.list(), "") != want || len(book.handedTo) != len(needs) || book.kills == 0 || book.busiest < 2 {
		t.Errorf("after %d kills, and with at most %d tasks out at once, main has:\n%s", book.kills, book.busiest, main.list())
	}
	t.Logf("%d tasks were handed out, up to %d at once, and %d servers killed", len(book.handedTo), book.busiest, book.kills)
}

// worker is one agent in its worktree. A conflict fails the test, as does any other failure of git.
type worker struct {
	checkout
	main   checkout
	name   string
	book   *ledger
	random *rand.Rand
	server *harness.Client
}

const noJob = -1

func (w *worker) work() {
	w.server = harness.Connect(w.t, w.command("serve"))
	for job := noJob; !w.t.Failed(); {
		if job == noJob {
			w.book.Lock()
			moved, over := w.book.moved, w.book.merged == len(w.book.needs)
			w.book.Unlock()
			if over {
				return
			}
			w.catchUp()
			if job = w.next(""); job == noJob {
				select {
				case <-moved:
				case <-time.After(harness.Timeout):
					w.t.Errorf("%s has waited in vain with:\n%s", w.name, w.run("status"))
				}
				continue
			}
		}
		if w.random.IntN(2) == 0 {
			w.commit()
		}
		if w.random.IntN(2) == 0 {
			w.catchUp()
		}
		harness.Write(w.t, w.result(job), w.name)
		// A claim that is made with a tick is merged with it, and the others inherit it.
		if finished := fmt.Sprintf("Job %d.", job); w.random.IntN(2) == 0 {
			job = w.next(finished)
		} else {
			w.server.Must(w.t, "toggle-todo", harness.Args{"keyword": finished, "done": true})
			job = noJob
		}
		w.commit()
		w.merge()
	}
}

func (w *worker) result(job int) string { return fmt.Sprint(w.dir, "/job", job) }

func (w *worker) catchUp() {
	w.git([]string{"rebase", "merge"}[w.random.IntN(2)], "--autostash", "main")
}

var handed = regexp.MustCompile(`(?m)^🔄 .*Job (\d+)\.`)

// next asks for a job, at times after a crash in the middle of the same call, and enters it in the ledger.
func (w *worker) next(finish string) int {
	args, kills := harness.Args{"owner": w.name, "finish": finish}, 0
	if w.random.IntN(8) == 0 {
		w.server.Start("next-todo", args)
		for range w.random.IntN(3) { // which moves the moment of the kill
			w.git("rev-parse", "HEAD")
		}
		w.server.Kill()
		w.server, kills = harness.Connect(w.t, w.command("serve")), 1
	}
	claim := handed.FindStringSubmatch(w.server.Must(w.t, "next-todo", args))
	book := w.book
	book.Lock()
	defer book.Unlock()
	if book.kills += kills; claim == nil {
		return noJob
	}
	job, _ := strconv.Atoi(claim[1])
	if earlier := book.handedTo[job]; earlier != "" {
		w.t.Errorf("job %d was handed to %s, and then to %s", job, earlier, w.name)
	}
	book.handedTo[job] = w.name
	book.busiest = max(book.busiest, len(book.handedTo)-book.merged)
	for _, needed := range book.needs[job] {
		if _, err := os.Stat(w.result(needed)); err != nil {
			w.t.Errorf("job %d was handed to %s, whose branch lacks the work of job %d", job, w.name, needed)
		}
	}
	return job
}

func (w *worker) merge() {
	book := w.book
	book.merging.Lock()
	defer book.merging.Unlock()
	if w.random.IntN(3) == 0 {
		w.main.git("merge", "--squash", w.name)
		w.main.commit()
		w.git("reset", "--hard", "main")
	} else {
		w.main.git("merge", w.name)
	}
	book.Lock()
	defer book.Unlock()
	close(book.moved)
	book.merged, book.moved = book.merged+1, make(chan struct{})
}
