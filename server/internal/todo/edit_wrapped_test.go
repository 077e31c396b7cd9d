package todo

import "testing"

func TestRenamingAWrappedTask(t *testing.T) {
	const full = "Move the billing service to the new payments API before next"
	for _, c := range []struct{ list, title, want string }{
		{"- [ ] " + full + "\n  spring ends\n  Ask Kim first.\n", full + " spring ends", "- [ ] New\n  Ask Kim first.\n"},
		{"- [ ] Write the guide for @kim\r\n  new users,\r\n  and old\r\n  - [ ] Part\r\n", "Write the guide for new users, and old", "- [ ] New @kim\r\n  - [ ] Part\r\n"},
		{"- [/] " + full + " @bot\n  spring ends\n", full + " spring ends", "- [/] New @bot\n"},
		{"> - [ ] Make `a/`,\n>   `b/` too", "Make `a/`, `b/` too", "> - [ ] New"},
		{"- [ ] Fix login\n  see the log\n", "Fix login", "- [ ] New\n  see the log\n"},
		{"- [ ] Sign in\n  Kim has the keys\n", "Sign in", "- [ ] New\n  Kim has the keys\n"},
		{"- [ ] " + full + "\n  Blocked by legal\n", full, "- [ ] New\n  Blocked by legal\n"},
		{"- [ ] " + full + "\n  [a.go:3](a.go#L3)\n", full, "- [ ] New\n  [a.go:3](a.go#L3)\n"},
		{"- [ ] " + full + "\n\n  another paragraph\n", full, "- [ ] New\n\n  another paragraph\n"},
		{"- [ ] Run this,\n  ```sh\n  make\n  ```\n", "Run this,", "- [ ] New\n  ```sh\n  make\n  ```\n"},
		{"- [ ] Buy,\n  - milk\n", "Buy,", "- [ ] New\n  - milk\n"},
	} {
		doc, err := Parse([]byte(c.list))
		if err != nil {
			t.Fatal(err)
		}
		if got := doc.Task(0).WholeTitle(); got != c.title {
			t.Errorf("the title of %q is %q", c.list, got)
		}
		change, err := doc.ReviseAll([]Task{doc.Task(0)}, Revision{Name: "New", Whole: true})
		if err != nil {
			t.Errorf("%q: %v", c.list, err)
		} else if got := string(change.After.Source()); got != c.want {
			t.Errorf("%q became %q", c.list, got)
		}
	}
}
