package harness

import (
	"fmt"
	"strings"
	"sync"
	"testing"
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
