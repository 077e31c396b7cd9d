package harness

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"
	"time"
)

// AddAtOnce has every client add tasks at the same time, and fails the test
// unless each is acknowledged and then stands in the list exactly once.
func AddAtOnce(t testing.TB, clients []*Client, each int, list string) {
	t.Helper()
	name := func(writer, task int) string { return fmt.Sprintf("Task %d of writer %d", task, writer) }
	var writers sync.WaitGroup
	for writer, client := range clients {
		writers.Go(func() {
			for task := range each {
				if reply := client.Call("add-todo", Args{"name": name(writer, task)}); !reply.OK() {
					t.Errorf("%s: %+v", name(writer, task), reply)
					return
				}
			}
		})
	}
	writers.Wait()
	content := Read(t, list)
	for writer := range clients {
		for task := range each {
			if count := strings.Count(content, "- [ ] "+name(writer, task)+"\n"); count != 1 {
				t.Fatalf("%q stands in the list %d times", name(writer, task), count)
			}
		}
	}
}

// IsWriting reports whether a writer's sibling file stands beside a lone list.
func IsWriting(dir string) bool {
	entries, _ := os.ReadDir(dir)
	return len(entries) > 1
}

// AwaitWriter returns once a writer holds the lock and has read the list.
func AwaitWriter(t testing.TB, dir string) {
	t.Helper()
	WaitUntil(t, "a write is under way", func() bool { return IsWriting(dir) })
}

// WaitUntil polls often enough to catch a state that lasts a millisecond.
func WaitUntil(t testing.TB, what string, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(Timeout); !happened(); time.Sleep(50 * time.Microsecond) {
		if time.Now().After(deadline) {
			t.Fatalf("waited in vain until %s", what)
		}
	}
}
