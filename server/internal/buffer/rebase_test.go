package buffer

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func rebased(t *testing.T, base, disk, buffer string) string {
	t.Helper()
	for _, edit := range slices.Backward(rebase(base, disk, buffer)) {
		buffer = buffer[:edit.Start] + edit.Text + buffer[edit.End:]
	}
	return buffer
}

func TestRebase(t *testing.T) {
	const base = "# Plan\n\n- [ ] Fix login\n- [ ] Write docs\n\nFooter\n"
	with := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(base) }
	tests := []struct{ name, base, disk, buffer, want string }{
		{"a tick on the line being typed", base,
			with("[ ] Fix", "[x] Fix"), with("login", "login 🎉 so"), with("[ ] Fix login", "[x] Fix login 🎉 so")},
		{"an added task goes after a half-typed one", base,
			with("docs\n", "docs\n- [ ] Ship\n"), with("docs\n", "docs\n- [\n"), with("docs\n", "docs\n- [\n- [ ] Ship\n")},
		{"a note stays with its task", base,
			with("docs\n", "docs\n  Short\n"), with("docs\n", "docs\n- [ ] Mine\n"), with("docs\n", "docs\n  Short\n- [ ] Mine\n")},
		{"a typed note stays with its task", base,
			with("docs\n", "docs\n- [ ] Ship\n"), with("docs\n", "docs\n  Mine\n"), with("docs\n", "docs\n  Mine\n- [ ] Ship\n")},
		{"an addition that arrived already, and was then ticked on disk", base,
			with("docs\n", "docs\n- [x] Ship\n- [ ] Rest\n"), with("docs\n", "docs\n- [ ] Mine\n- [ ] Ship\n"),
			with("docs\n", "docs\n- [ ] Mine\n- [x] Ship\n- [ ] Rest\n")},
		{"a section that arrived already", base,
			base + "\n## Later\n\n- [ ] Ship\n", with("login", "logins") + "\n## Later\n\n- [ ] Ship\n",
			with("login", "logins") + "\n## Later\n\n- [ ] Ship\n"},
		{"twins added on disk both arrive", "- [ ] a\n", "- [ ] a\n- [ ] b\n- [ ] b\n", "- [ ] a\n- [ ] b\n", "- [ ] a\n- [ ] b\n- [ ] b\n"},
		{"a task claimed in the buffer and finished on disk", base,
			with("[ ] Fix", "[x] Fix"), with("[ ] Fix", "[/] Fix"), with("[ ] Fix", "[x] Fix")},
		{"a task finished in the buffer and claimed on disk", base,
			with("[ ] Fix", "[/] Fix"), with("[ ] Fix", "[x] Fix"), with("[ ] Fix", "[x] Fix")},
		{"an owner added behind the typing", base,
			with("login", "login @ada"), with("login", "login page"), with("login", "login page @ada")},
		{"two rewordings are both kept", base,
			with("Fix login", "Fix logout"), with("Fix login", "Fix logging"), with("Fix login", "Fix logging\n- [ ] Fix logout")},
		{"a removal", base, with("- [ ] Fix login\n", ""), with("docs", "docs!"), with("- [ ] Fix login\n", "", "docs", "docs!")},
		{"a removal of the line being typed", base, with("- [ ] Fix login\n", ""), with("login", "login!"), with("login", "login!")},
		{"a tick follows a moved line", "- [ ] a\n- [ ] b\n- [ ] c\n",
			"- [x] a\n- [ ] b\n- [ ] c\n", "- [ ] b\n- [ ] c\n  - [ ] a\n", "- [ ] b\n- [ ] c\n  - [x] a\n"},
		{"a tick does not land on another task", base,
			with("[ ] Fix", "[x] Fix"), with("Fix login", "Call Bo"), with("Fix login", "Call Bo")},
		{"no final newline", "- [ ] a", "- [ ] a\n- [ ] b", "- [ ] a\n- [ ] m", "- [ ] a\n- [ ] m\n- [ ] b"},
		{"the last line replaced", "- [ ] a\n- [ ] b", "- [ ] a\n- [ ] c", "- [ ] a!\n- [ ] b", "- [ ] a!\n- [ ] c\n"},
		{"a plain task gets a box", "- a\n", "- [x] a\n", "- a b\n", "- [x] a b\n"},
		{"characters stay whole", "- [ ] go 🎉 é\n", "- [ ] go 🎈 é\n", "- [ ] go 🎉 è\n", "- [ ] go 🎈 è\n"},
		{"an empty buffer", "", "- [ ] a\n", "", "- [ ] a\n"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if got := rebased(t, test.base, test.disk, test.buffer); got != test.want {
				t.Errorf("got\n%s\nwant\n%s", got, test.want)
			}
		})
	}
}

func TestRebaseTickChangesOneByte(t *testing.T) {
	edits := rebase("- [ ] a\n", "- [x] a\n", "- [ ] a b\n")
	if len(edits) != 1 || edits[0].Start != 3 || edits[0].End != 4 || edits[0].Text != "x" {
		t.Errorf("got %v", edits)
	}
}

// Each side changes its own tasks. The result must hold both sides' changes, and a second rebase must add nothing.
func TestRebaseKeepsBothSidesOnce(t *testing.T) {
	for seed := range uint64(500) {
		random := rand.New(rand.NewPCG(seed, 0))
		name := func() string { return fmt.Sprintf("- [ ] %x", random.Uint64()|1<<63) }
		var base, want []string
		var sides [2][]string
		for range 1 + random.IntN(200) {
			was := name()
			now := [][]string{
				{was}, {was}, {was}, {}, {strings.Replace(was, "[ ]", "[x]", 1)}, {was + " 🎉"}, {was, name()}, {name(), was},
			}[random.IntN(8)]
			changer := random.IntN(2)
			base, want = append(base, was), append(want, now...)
			sides[changer], sides[1-changer] = append(sides[changer], now...), append(sides[1-changer], was)
		}
		text := func(lines []string) string { return strings.Join(append([]string{"# List"}, lines...), "\n") + "\n" }

		got := rebased(t, text(base), text(sides[0]), text(sides[1]))
		if !slices.Equal(slices.Sorted(strings.Lines(got)), slices.Sorted(strings.Lines(text(want)))) {
			t.Fatalf("seed %d: got\n%s\nwant\n%s", seed, got, text(want))
		}
		if again := rebased(t, text(base), text(sides[0]), got); again != got {
			t.Fatalf("seed %d: a second rebase gave\n%s\nfrom\n%s", seed, again, got)
		}
		if alone := rebased(t, text(base), text(sides[0]), text(base)); alone != text(sides[0]) {
			t.Fatalf("seed %d: an untouched buffer became\n%s\nwant\n%s", seed, alone, text(sides[0]))
		}
	}
}
