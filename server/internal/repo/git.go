package repo

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"
)

// gitTimeout bounds one command, so that a stuck git cannot stall every request.
const gitTimeout = 20 * time.Second

var errNoGit = errors.New("git is not installed")

// git runs plumbing in the checkout that it names.
type git string

// run gives what a command printed, even if it then failed. Input is one item a line.
func (g git) run(ctx context.Context, input []string, args ...string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, gitTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, "git", append([]string{"--no-pager", "-c", "core.fsmonitor=", "-C", string(g)}, args...)...)
	// A hook that calls us has variables that point at its own repository and index.
	// Those for the user's configuration stay, since safe.directory may be set there.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool {
		variable = strings.ToUpper(variable)
		return strings.HasPrefix(variable, "GIT_") && !strings.HasPrefix(variable, "GIT_CONFIG_")
	})
	// A git too old for GIT_NO_LAZY_FETCH finds no protocol allowed.
	cmd.Env = append(cmd.Env, "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=", "GIT_OPTIONAL_LOCKS=0", "GIT_LITERAL_PATHSPECS=1", "GIT_FLUSH=0", "LC_ALL=C")
	if len(input) > 0 {
		cmd.Stdin = strings.NewReader(strings.Join(input, "\n") + "\n")
	}
	var complaint bytes.Buffer
	cmd.Stderr = &complaint
	out, err := cmd.Output()
	switch {
	case err == nil:
		return out, nil
	case errors.Is(err, exec.ErrNotFound):
		return nil, errNoGit
	}
	for line := range strings.Lines(complaint.String()) {
		if cause, fatal := strings.CutPrefix(line, "fatal: "); fatal {
			return out, fmt.Errorf("git says %.200q", strings.TrimSpace(cause))
		}
	}
	return out, fmt.Errorf("git %s failed: %w", args[0], err)
}

// object is empty where a name means nothing.
type object struct {
	id, kind string
	data     []byte
}

// cat reads objects in one process. After a failure it gives those that came before it.
func (g git) cat(ctx context.Context, names []string) ([]object, error) {
	if len(names) == 0 {
		return nil, nil
	}
	out, err := g.run(ctx, names, "cat-file", "--batch")
	var objects []object
	for len(objects) < len(names) {
		header, rest, whole := bytes.Cut(out, []byte("\n"))
		if !whole {
			break
		}
		words := strings.Split(string(header), " ")
		size, notFound := strconv.Atoi(words[len(words)-1])
		if notFound != nil || len(words) != 3 {
			objects, out = append(objects, object{}), rest
			continue
		}
		if size >= len(rest) {
			break
		}
		objects, out = append(objects, object{words[0], words[1], rest[:size]}), rest[size+1:]
	}
	if err == nil && len(objects) < len(names) {
		err = errors.New("git cat-file stopped early")
	}
	return objects, err
}

// commitTime reads the committer's date from a commit.
func (o object) commitTime() time.Time {
	for line := range bytes.Lines(o.data) {
		if words := strings.Fields(string(line)); len(words) > 2 && words[0] == "committer" {
			return unixTime(words[len(words)-2])
		}
	}
	return time.Time{}
}

func unixTime(seconds string) time.Time {
	n, _ := strconv.ParseInt(seconds, 10, 64) // a broken date is a very old one
	return time.Unix(n, 0)
}

func maxAge(since time.Time) string { return fmt.Sprint("--max-age=", max(since.Unix(), 0)) }
