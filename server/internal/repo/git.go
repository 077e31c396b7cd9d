package repo

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"

	"ticklist/server/internal/store"
)

// gitTimeout bounds one command, so that a stuck git cannot stall every request.
const gitTimeout = 20 * time.Second

var errNoGit = errors.New("git is not installed")

// git runs plumbing in the checkout that it names.
type git string

// run gives what a command printed, even if it then failed. Input is one item a line.
func (g git) run(ctx context.Context, input []string, args ...string) (out []byte, err error) {
	err = g.stream(ctx, input, args, func(printed io.Reader) (err error) {
		out, err = io.ReadAll(printed)
		return err
	})
	return out, err
}

// stream hands read what a command prints. An error from read stops the command.
func (g git) stream(ctx context.Context, input, args []string, read func(io.Reader) error) error {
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
	printed, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err == nil {
		if err := read(printed); err != nil {
			cancel()
			_ = cmd.Wait() // it was stopped
			return err
		}
		err = cmd.Wait()
	}
	switch {
	case err == nil:
		return nil
	case errors.Is(err, exec.ErrNotFound):
		return errNoGit
	}
	for line := range strings.Lines(complaint.String()) {
		if cause, fatal := strings.CutPrefix(line, "fatal: "); fatal {
			return fmt.Errorf("git says %.200q", strings.TrimSpace(cause))
		}
	}
	return fmt.Errorf("git %s failed: %w", args[0], err)
}

// object is empty where a name means nothing, or a blob too large to be a list.
type object struct {
	id, kind string
	data     []byte
}

// cat reads objects in one process. After a failure it gives those that came before it.
func (g git) cat(ctx context.Context, names []string) ([]object, error) {
	return g.catWithin(ctx, names, math.MaxInt)
}

// catWithin fails with ErrTooMuch at the first object that would take it past so many bytes.
func (g git) catWithin(ctx context.Context, names []string, room int) (objects []object, err error) {
	if len(names) == 0 {
		return nil, nil
	}
	err = g.stream(ctx, names, []string{"cat-file", "--batch"}, func(printed io.Reader) error {
		for out := bufio.NewReaderSize(printed, 64<<10); ; {
			o, err := readObject(out, room)
			if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
				return nil // git says why, if that was early
			} else if err != nil {
				return err
			}
			objects, room = append(objects, o), room-len(o.data)
		}
	})
	if err == nil && len(objects) < len(names) {
		err = errors.New("git cat-file stopped early")
	}
	return objects, err
}

func readObject(out *bufio.Reader, room int) (object, error) {
	header, err := out.ReadString('\n')
	words := strings.Split(strings.TrimSuffix(header, "\n"), " ")
	size, notFound := strconv.Atoi(words[len(words)-1])
	switch {
	case err != nil || notFound != nil || len(words) != 3:
		return object{}, err
	case words[1] == "blob" && size > store.MaxFileSize:
		_, err = out.Discard(size + 1)
		return object{}, err
	case size > room:
		return object{}, ErrTooMuch
	}
	data := make([]byte, size+1)
	_, err = io.ReadFull(out, data)
	return object{words[0], words[1], data[:size:size]}, err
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
