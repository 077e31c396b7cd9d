package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"ticklist/server/internal/setup"
	"ticklist/server/internal/workspace"
	"ticklist/shared"
)

const (
	driverSetting  = "merge.ticklist.driver"
	mergeAttribute = "merge=ticklist"
)

func newGitSetupCommand(app *app) *cobra.Command {
	return &cobra.Command{
		Use:   "git-setup",
		Short: "Make git merge this repository's lists task by task",
		Long: "Make git merge this repository's lists task by task. It is safe to repeat.\n\n" +
			"It names the lists in .gitattributes, which you commit, and the driver in this\n" +
			"clone's git config. A clone without the driver gets git's ordinary merge.",
		Example: "  ticklist git-setup\n  ticklist --lists 'plans/*.md' git-setup",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			setup, err := app.setUpGit()
			if err != nil {
				return err
			}
			return app.out.result(setup, func() {
				if !setup.Changed {
					app.out.lines("", "Git already merges this repository's lists task by task.")
					return
				}
				app.out.lines("", "Git now merges this repository's lists task by task.")
				if len(setup.Added) > 0 {
					app.out.lines("", "Commit .gitattributes. In each other clone, run 'ticklist git-setup' once.")
				}
			})
		},
	}
}

func (a *app) setUpGit() (shared.GitSetupOutput, error) {
	var setup shared.GitSetupOutput
	ws, err := a.workspace()
	if err != nil {
		return setup, err
	}
	list, err := ws.Resolve("")
	if err != nil {
		return setup, err
	}
	top, err := git(list.Root, "rev-parse", "--show-toplevel")
	if err != nil {
		return setup, fmt.Errorf("git-setup needs a git repository: %w", err)
	}
	binary, err := binaryPath()
	if err != nil {
		return setup, err
	}
	setup.File = filepath.Join(top, ".gitattributes")
	if setup.Added, err = addAttributes(setup.File, a.listPatterns(list, top)); err != nil {
		return setup, err
	}
	driver := driverCommand(binary)
	current, _ := git(top, "config", "--local", driverSetting) // fails where it is not set
	if current != driver {
		_, err = git(top, "config", "--local", driverSetting, driver)
	}
	setup.Changed = current != driver || len(setup.Added) > 0
	return setup, err
}

// driverCommand falls back on git's own merge. Without that, a removed binary
// would leave a conflict that has no markers and none of the other side's changes.
func driverCommand(binary string) string {
	program := strings.ReplaceAll(setup.QuotePOSIX(filepath.ToSlash(binary)), "%", "%%")
	return "if test -x " + program + "; then " + program + " merge --marker-size %L %O %A %B; " +
		"else git merge-file --marker-size %L -L ours -L base -L theirs %A %O %B; fi"
}

// listPatterns returns the .gitattributes patterns for every list that the flags allow.
func (a *app) listPatterns(list workspace.List, top string) []string {
	patterns := []string{workspace.DefaultName, "tasks.md"}
	anchor := func(path string) (string, bool) {
		relative, err := filepath.Rel(top, path)
		return strings.TrimSuffix("/"+escapeGlob(filepath.ToSlash(relative)), "/."), err == nil && filepath.IsLocal(relative)
	}
	if pattern, inside := anchor(list.Path); inside && !slices.Contains(patterns, filepath.Base(list.Path)) {
		patterns = append(patterns, pattern)
	}
	root, _ := filepath.EvalSymlinks(list.Root) // git has just run there
	rootPattern, _ := anchor(root)
	for _, glob := range a.lists {
		if glob = filepath.ToSlash(glob); strings.Contains(glob, "/") {
			glob = rootPattern + "/" + strings.TrimLeft(strings.TrimPrefix(glob, "./"), "/")
		}
		patterns = append(patterns, glob)
	}
	return patterns
}

func escapeGlob(path string) string {
	return strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`).Replace(path)
}

// addAttributes appends a line for each pattern that has none, and returns those lines.
func addAttributes(file string, patterns []string) ([]string, error) {
	if info, err := os.Lstat(file); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a regular file, so git does not read it", file)
	}
	content, err := os.ReadFile(file)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	eol := "\n"
	if bytes.Contains(content, []byte("\r\n")) {
		eol = "\r\n"
	}
	added := []string{}
	for _, pattern := range patterns {
		if strings.ContainsAny(pattern, " \t\n\"#") {
			pattern = strconv.Quote(pattern)
		}
		if line := pattern + " " + mergeAttribute; !hasAttribute(string(content), pattern) && !slices.Contains(added, line) {
			added = append(added, line)
		}
	}
	if len(added) == 0 {
		return added, nil
	}
	text := strings.Join(added, eol) + eol
	if len(content) > 0 && !bytes.HasSuffix(content, []byte("\n")) {
		text = eol + text
	}
	out, err := os.OpenFile(file, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return nil, err
	}
	_, err = out.WriteString(text)
	return added, errors.Join(err, out.Close())
}

func hasAttribute(content, pattern string) bool {
	for line := range strings.Lines(strings.TrimPrefix(content, "\uFEFF")) {
		rest, found := strings.CutPrefix(strings.ReplaceAll(strings.TrimSpace(line), "\t", " "), pattern+" ")
		if found && slices.Contains(strings.Fields(rest), mergeAttribute) {
			return true
		}
	}
	return false
}

// git runs git in dir, and returns its output without the last newline.
func git(dir string, args ...string) (string, error) {
	output, err := exec.Command("git", append([]string{"-C", dir}, args...)...).Output()
	return strings.TrimSuffix(string(output), "\n"), withGitMessage(err)
}

func withGitMessage(err error) error {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(exit.Stderr) > 0 {
		return errors.New(strings.TrimSpace(string(exit.Stderr)))
	}
	return err
}
