// Package docs runs the examples of the manual against the real binary.
//
// Each page is one shell session in an empty project folder:
//
//   - In a "console" block, a line that starts with "$ " is run, and the lines
//     below it must be its output. "..." stands for any text, or, alone on a
//     line, for any lines. A trailing backslash or a here-document continues it.
//   - A block whose info string holds "file=NAME" is written to that file.
//   - A comment "<!-- example: COMMANDS -->" is run unseen and must succeed.
package docs

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"ticklist/server/test/harness"
)

const (
	projectRoot = "../../.."
	separator   = "\x1e"
)

var (
	examplePart = regexp.MustCompile("(?ms)^````.*?^````$|^```([^\n]*)\n(.*?)^```$|^<!-- example:(.*?)-->")
	fileName    = regexp.MustCompile(`\bfile=(\S+)`)
	hereMarker  = regexp.MustCompile(`<<-?\s*['"]?(\w+)`)
)

// step is one command and what it must print.
type step struct{ command, want string }

func TestMain(m *testing.M) { harness.Main(m) }

func TestExamples(t *testing.T) {
	pages, err := filepath.Glob(filepath.Join(projectRoot, "docs", "*.md"))
	if err != nil {
		t.Fatal(err)
	}
	readme, _ := filepath.Glob(filepath.Join(projectRoot, "README.md"))
	examples := 0
	for _, page := range append(pages, readme...) {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		steps := stepsOf(string(text))
		if examples += len(steps); len(steps) == 0 {
			continue
		}
		t.Run(filepath.Base(page), func(t *testing.T) {
			for i, got := range run(t, steps) {
				if !matches(steps[i].want, got) {
					t.Errorf("$ %s\nprints:\n%s\nbut the page says:\n%s", steps[i].command, got, steps[i].want)
				}
			}
		})
	}
	if examples == 0 {
		t.Fatal("found no example")
	}
}

func TestMatches(t *testing.T) {
	for _, c := range []struct {
		want, got string
		ok        bool
	}{
		{"a\n", "a\n", true},
		{"a\n", "a\nb\n", false},
		{"", "a\n", false},
		{"a ... c\n", "a b c\n", true},
		{"a ... c\n", "a \n c\n", false},
		{"a\n...\nd\n", "a\nb\nc\nd\n", true},
		{"a.c\n", "abc\n", false},
	} {
		if matches(c.want, c.got) != c.ok {
			t.Errorf("matches(%q, %q) is not %v", c.want, c.got, c.ok)
		}
	}
}

func stepsOf(page string) []step {
	var steps []step
	for _, part := range examplePart.FindAllStringSubmatch(page, -1) {
		info, body, unseen := part[1], part[2], part[3]
		switch name := fileName.FindStringSubmatch(info); {
		case unseen != "":
			steps = append(steps, step{command: fmt.Sprintf("said=$(exec 2>&1; set -e\n%s\n); [ $? = 0 ] || echo \"failed: $said\"", unseen)})
		case name != nil:
			steps = append(steps, step{command: fmt.Sprintf("mkdir -p \"$(dirname %[1]s)\"; cat >%[1]s <<'END OF FILE'\n%[2]sEND OF FILE", name[1], body)})
		case info == "console":
			steps = append(steps, consoleSteps(body)...)
		}
	}
	return steps
}

func consoleSteps(block string) []step {
	var steps []step
	for _, text := range strings.Split("\n"+strings.TrimSuffix(block, "\n"), "\n$ ")[1:] {
		lines := strings.Split(text, "\n")
		end := 0
		for strings.HasSuffix(lines[end], `\`) {
			end++
		}
		if marker := hereMarker.FindStringSubmatch(lines[end]); marker != nil {
			for lines[end] != marker[1] {
				end++
			}
		}
		steps = append(steps, step{strings.Join(lines[:end+1], "\n"), strings.Join(lines[end+1:], "\n")})
	}
	return steps
}

// run returns what each step printed, on either stream.
func run(t *testing.T, steps []step) []string {
	var script strings.Builder
	for _, s := range steps {
		fmt.Fprintf(&script, "%s\nstatus=$?; printf '%s'; (exit $status)\n", s.command, separator)
	}
	home := t.TempDir()
	project := filepath.Join(home, "project")
	if err := os.Mkdir(project, 0o755); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	shell := exec.CommandContext(ctx, "sh", "-c", script.String()+"true")
	shell.Dir, shell.WaitDelay = project, time.Second
	shell.Env = []string{
		"PATH=" + filepath.Dir(harness.Binary()) + string(os.PathListSeparator) + os.Getenv("PATH"),
		"HOME=" + home, "USER=me", "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=me", "GIT_AUTHOR_EMAIL=me@example.com",
		"GIT_COMMITTER_NAME=me", "GIT_COMMITTER_EMAIL=me@example.com",
	}
	output, err := shell.CombinedOutput()
	printed := strings.Split(string(output), separator)
	if err != nil || len(printed) != len(steps)+1 {
		t.Fatalf("the session ended early (%v):\n%s", err, output)
	}
	return printed[:len(steps)]
}

func matches(want, got string) bool {
	pattern := regexp.QuoteMeta(strings.TrimRight(want, "\n") + "\n")
	pattern = regexp.MustCompile(`(?m)^\\\.\\\.\\\.\n`).ReplaceAllString(pattern, `(?:.*\n)*`)
	pattern = strings.ReplaceAll(pattern, `\.\.\.`, `.*`)
	return regexp.MustCompile(`\A` + pattern + `\z`).MatchString(strings.TrimRight(got, "\n") + "\n")
}
