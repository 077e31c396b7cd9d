package merge

import (
	"slices"
	"strings"
	"testing"
)

func TestCatchUp(t *testing.T) {
	const was = "# Plan\n\n- [ ] Fix login\n- [ ] Write docs\n\nFooter\n"
	with := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(was) }
	for _, c := range []struct {
		name, base, disk, typed, want string
		missed                        []Miss
	}{
		{"a tick on the line being typed", was,
			with("[ ] Fix", "[x] Fix"), with("login", "login 🎉 so"), with("[ ] Fix login", "[x] Fix login 🎉 so"), nil},
		{"an owner behind the typing", was,
			with("login", "login @ada"), with("login", "login pa"), with("login", "login pa @ada"), nil},
		{"a space typed behind a tag", "- [ ] a #x\n", "- [ ] a b #x\n", "- [ ] a #x \n", "- [ ] a b #x \n", nil},
		{"an addition after a half-typed one", was,
			with("docs\n", "docs\n- [ ] Ship\n"), with("docs\n", "docs\n- [\n"), with("docs\n", "docs\n- [\n- [ ] Ship\n"), nil},
		{"an addition beside a bare bullet", was,
			with("docs\n", "docs\n- [ ] Ship\n"), with("docs\n", "docs\n- \n"), with("docs\n", "docs\n- [ ] Ship\n- \n"), nil},
		{"an addition beside an empty box", was,
			with("docs\n", "docs\n- [ ] Ship\n"), with("docs\n", "docs\n- [ ] \n"), with("docs\n", "docs\n- [ ] \n- [ ] Ship\n"), nil},
		{"a note stays with its task", was,
			with("docs\n", "docs\n  Short\n"), with("docs\n", "docs\n- [ ] Mine\n"), with("docs\n", "docs\n  Short\n- [ ] Mine\n"), nil},
		{"the indent of a note yet to be typed", "- [ ] a\n", "- [ ] a\n- [ ] b\n", "- [ ] a\n  ", "- [ ] a\n  \n- [ ] b", nil},
		{"an addition that arrived, and was then ticked", was,
			with("docs\n", "docs\n- [x] Ship\n- [ ] Rest\n"), with("docs\n", "docs\n- [ ] Mine\n- [ ] Ship\n"),
			with("docs\n", "docs\n- [ ] Mine\n- [x] Ship\n- [ ] Rest\n"), nil},
		{"a section that arrived", was,
			was + "\n## Later\n\n- [ ] Ship\n", with("login", "logins") + "\n## Later\n\n- [ ] Ship\n",
			with("login", "logins") + "\n## Later\n\n- [ ] Ship\n", nil},
		{"twins both arrive", "- [ ] a\n", "- [ ] a\n- [ ] b\n- [ ] b\n", "- [ ] a\n- [ ] b\n", "- [ ] a\n- [ ] b\n- [ ] b\n", nil},
		{"namesakes in two sections", "# A\n# B\n", "# A\n# B\n- [x] Test\n", "# A\n- [ ] Test\n# B\n", "# A\n- [ ] Test\n# B\n- [x] Test\n", nil},
		{"a rewording and a tick follow their tasks", "- [ ] a\n- [ ] b\n- [ ] c\n",
			"- [ ] c\n# B\n- [ ] a\n- [ ] b\n", "- [ ] a now\n- [x] b\n- [ ] c\n", "- [ ] c\n# B\n- [ ] a now\n- [x] b\n", nil},
		{"a plain task gets a box", "- a\n", "- [x] a\n", "- a b\n", "- [x] a b\n", nil},
		{"two rewordings", was, with("login", "login now", "[ ] Write", "[x] Write"), with("login", "login la"), with("login", "login la", "[ ] Write", "[x] Write"),
			[]Miss{{"- [ ] Fix login\n", "- [ ] Fix login now\n"}}},
		{"a removal of the line being typed", was, with("- [ ] Fix login\n", ""), with("login", "login!"), with("login", "login!"),
			[]Miss{{"- [ ] Fix login\n", ""}}},
		{"a tick on a task that was typed over", was, with("[ ] Fix", "[x] Fix"), with("Fix login", "Call Bo"), with("Fix login", "Call Bo"),
			[]Miss{{"- [ ] Fix login\n", "- [x] Fix login\n"}}},
		{"a tick on a box being retyped", was, with("[ ] Fix", "[x] Fix"), with("[ ] Fix", "[ Fix"), with("[ ] Fix", "[ Fix"),
			[]Miss{{"- [ ] Fix login\n", "- [x] Fix login\n"}}},
		{"git's markers on disk", "- [ ] a\n", "<<<<<<< x\n- [x] a\n=======\n>>>>>>> y\n", "- [ ] a b\n", "- [ ] a b\n",
			[]Miss{{"- [ ] a\n", "<<<<<<< x\n- [x] a\n=======\n>>>>>>> y\n"}}},
	} {
		got, missed := CatchUp([]byte(c.base), []byte(c.typed), []byte(c.disk))
		if string(got) != c.want || !slices.Equal(missed, c.missed) {
			t.Errorf("%s: got %q and %q, want %q and %q", c.name, got, missed, c.want, c.missed)
		}
		if again, _ := CatchUp([]byte(c.base), got, []byte(c.disk)); string(again) != string(got) {
			t.Errorf("%s: a second time gives %q", c.name, again)
		}
	}
}
