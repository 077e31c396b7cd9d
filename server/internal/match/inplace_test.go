package match

import (
	"testing"

	"ticklist/server/internal/todo"
)

func TestFollowAgreesWithTasks(t *testing.T) {
	for _, c := range []struct {
		before, after string
		quick         bool
	}{
		{"# A\n- [ ] a\n  - [ ] b\n- [ ] c\n", "# A\n- [/] a @bo\n  - [x] b\n    note\n- [ ] c #x\n", true},
		{"# A\n- [ ] t\n# B\n- [ ] t\n", "# A\n- [ ] t\n# B\n- [x] t\n", true},
		{"# A\n- [ ] t\n# B\n- [ ] t\n", "# B\n- [ ] t\n# A\n- [ ] t\n", false},
		{"# A\n- [ ] t\n# B\n- [ ] t\n", "# A\n- [ ] t\n- [ ] t\n# B\n", false},
		{"- [ ] t\n  one\n- [ ] t\n  two\n", "- [ ] t\n  two\n- [ ] t\n  one\n", false},
		{"- [ ] a id:x\n- [ ] b id:y\n", "- [ ] a id:y\n- [ ] b id:x\n", false},
		{"- [ ] a\n- [ ] b\n", "- [ ] a\n- [ ] c\n", false},
		{"- [ ] a\n- [ ] b\n", "- [ ] a\n  - [ ] b\n", false},
	} {
		before, _ := todo.Parse([]byte(c.before))
		after, _ := todo.Parse([]byte(c.after))
		followed, full := Follow(before, after), Tasks(before, after)
		if _, quick := followed.(inPlace); quick != c.quick {
			t.Errorf("%q to %q: in place is %v", c.before, c.after, quick)
		}
		for task := range before.Tasks() {
			got, _ := followed.After(task)
			if want, _ := full.After(task); got != want {
				t.Errorf("%q to %q: task %d became %d, want %d", c.before, c.after, task.Index(), got.Index(), want.Index())
			}
		}
	}
}
