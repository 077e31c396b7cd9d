package merge

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

// Each case in testdata is four files: "NAME: base", ours, theirs and want. It
// is run as written, and as other editors would save the same files. A name can end in " (PATH)".
func TestCases(t *testing.T) {
	dialects := map[string]func(string) string{
		"LF":   func(s string) string { return s },
		"CRLF": func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
		"BOM":  func(s string) string { return byteOrderMark + s },
		"no final newline": func(s string) string {
			if strings.HasSuffix(s, "> theirs\n") {
				return s
			}
			return strings.TrimSuffix(s, "\n")
		},
	}
	for name, files := range readCases(t) {
		t.Run(name, func(t *testing.T) {
			conflicts := strings.Count(files["want"], "<<<<<<< ours")
			_, path, _ := strings.Cut(strings.TrimSuffix(name, ")"), " (")
			for dialect, save := range dialects {
				got := mustMergeAt(t, path, save(files["base"]), save(files["ours"]), save(files["theirs"]))
				if string(got.Data) != save(files["want"]) || got.Conflicts() != conflicts {
					t.Fatalf("%s: %d conflicts in:\n%s\nwant:\n%s", dialect, got.Conflicts(), got.Data, files["want"])
				}
			}
			// With the sides swapped only the order of additions may differ.
			swapped := mustMergeAt(t, path, files["base"], files["theirs"], files["ours"])
			if swapped.Conflicts() != conflicts || len(swapped.Data) != len(files["want"]) {
				t.Errorf("with the sides swapped:\n%s", swapped.Data)
			}
		})
	}
}

func readCases(t *testing.T) map[string]map[string]string {
	paths, err := filepath.Glob("testdata/*.txtar")
	if err != nil || len(paths) == 0 {
		t.Fatal("no cases:", err)
	}
	cases := map[string]map[string]string{}
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		var current map[string]string
		for _, file := range archive.Files {
			part := file.Name
			if name, isFirst := strings.CutSuffix(part, ": base"); isFirst {
				part, current = "base", map[string]string{}
				cases[name] = current
			}
			current[part] = string(file.Data)
		}
	}
	return cases
}

func mustMerge(t testing.TB, was, our, their string) Result {
	t.Helper()
	return mustMergeAt(t, "", was, our, their)
}

func mustMergeAt(t testing.TB, path, was, our, their string) Result {
	t.Helper()
	result, err := Lists([]byte(was), []byte(our), []byte(their), Options{Path: path, MarkerSize: 7})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestLineEnds(t *testing.T) {
	for name, c := range map[string][4]string{
		"mixed ones stay": {
			"- [ ] a\r\n- [ ] b\n- [ ] c\r\n", "- [x] a\r\n- [ ] b\n- [ ] c\r\n", "- [ ] a\r\n- [x] b\n- [ ] c\r\n",
			"- [x] a\r\n- [x] b\n- [ ] c\r\n",
		},
		"a conversion reaches the other side's new lines": {
			"- [ ] a\n", "- [ ] a\r\n", "- [x] a\n- [ ] b\n", "- [x] a\r\n- [ ] b\r\n",
		},
		"an added final newline stays": {"- [ ] a", "- [ ] a\n", "- [ ] a\n- [ ] b", "- [ ] a\n- [ ] b\n"},
	} {
		if got := mustMerge(t, c[0], c[1], c[2]); string(got.Data) != c[3] {
			t.Errorf("%s: got %q, want %q", name, got.Data, c[3])
		}
	}
}

func TestFirstSubtasksTakeOurIndent(t *testing.T) {
	const was, two, four = "- [ ] a\n", "- [ ] a\n  - [ ] b\n", "- [ ] a\n    - [ ] c\n      Why\n"
	for _, c := range [][3]string{{two, four, two + "  - [ ] c\n    Why\n"}, {four, two, four + "    - [ ] b\n"}} {
		if got := mustMerge(t, was, c[0], c[1]); string(got.Data) != c[2] {
			t.Errorf("got %q, want %q", got.Data, c[2])
		}
	}
}

func TestATaskAddedAgainTakesNoTickInSilence(t *testing.T) {
	for _, c := range [][3]string{
		{"- [ ] a\n- [ ] b\n", "- [ ] a\n- [x] b\n- [ ] b\n", "- [ ] a\n- [x] b\n"},
		{"- [ ] p\n  - [ ] b\n  - [ ] c\n", "- [ ] p\n  - [ ] c\n  - [ ] b\n# v1\n- [x] b\n", "- [ ] p\n  - [x] b\n  - [ ] c\n"},
		{"# A\n- [x] b\n# B\n- [ ] b\n", "# A\n- [x] b\n# B\n# C\n- [ ] b\n# v1\n- [x] b\n", "# A\n- [x] b\n# B\n- [x] b\n"},
	} {
		if got := mustMerge(t, c[0], c[1], c[2]); !strings.Contains(string(got.Data), "[ ] b") {
			t.Errorf("the open task is gone from:\n%s", got.Data)
		}
	}
}

func TestTangled(t *testing.T) {
	for name, c := range map[string][3]string{
		"each moved under the other": {"- [ ] a\n- [ ] b\n", "- [ ] a\n  - [ ] b\n", "- [ ] b\n  - [ ] a\n"},
		"moved under a removed task": {"- [ ] a\n- [ ] b\n", "- [x] b\n", "- [ ] a\n  - [ ] b\n"},
		"markers in the base":        {"<<<<<<< a\n- [ ] a\n=======\n- [ ] b\n>>>>>>> b\n", "- [ ] a\n", "- [ ] b\n"},
	} {
		if got, err := Lists([]byte(c[0]), []byte(c[1]), []byte(c[2]), Options{MarkerSize: 7}); !errors.Is(err, ErrTangled) {
			t.Errorf("%s: got %v and:\n%s", name, err, got.Data)
		}
	}
}
