package cli

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strconv"

	"github.com/spf13/cobra"

	"ticklist/server/internal/merge"
	"ticklist/shared"
)

func newMergeCommand(app *app) *cobra.Command {
	var markerSize int
	cmd := &cobra.Command{
		Use:   "merge BASE OURS THEIRS",
		Short: "Merge two versions of a list task by task",
		Long: "Merge the changes from BASE to THEIRS into OURS, task by task.\n" +
			"Conflicts stay in OURS between git's markers, and the exit code is then 1.\n" +
			"Git runs this for you after 'ticklist git-setup'.",
		Example: "  ticklist merge base.md TODO.md theirs.md",
		Args:    arguments("BASE", "OURS", "THEIRS"),
		RunE: func(_ *cobra.Command, args []string) error {
			if markerSize < 1 || markerSize > 1000 {
				return usageErrorf("--marker-size must be from 1 to 1000")
			}
			result, err := mergeFiles(args, markerSize)
			if err != nil {
				return err
			}
			if err := os.WriteFile(args[1], result.Data, 0o666); err != nil {
				return err
			}
			err = app.out.result(shared.MergeOutput{File: args[1], Conflicts: result.Conflicts()}, func() {})
			if err == nil && result.Conflicts() > 0 {
				return reportedError{fmt.Errorf("%s left between markers", count(result.Conflicts(), "conflict"))}
			}
			return err
		},
	}
	cmd.Flags().IntVar(&markerSize, "marker-size", 7, "make conflict markers `N` characters long")
	return cmd
}

// mergeFiles leaves to git what cannot be merged by task, and gives it the last
// word on prose, so that it never does worse than git.
func mergeFiles(paths []string, markerSize int) (merge.Result, error) {
	var versions [3][]byte
	for i, path := range paths {
		var err error
		if versions[i], err = os.ReadFile(path); err != nil {
			return merge.Result{}, err
		}
	}
	byTask, err := merge.Lists(versions[0], versions[1], versions[2], merge.Options{MarkerSize: markerSize})
	if err != nil {
		return mergeByLine(paths, markerSize)
	}
	if byTask.ProseConflicts > 0 && byTask.TaskConflicts == 0 {
		if byLine, err := mergeByLine(paths, markerSize); err == nil && byLine.Conflicts() == 0 {
			return byLine, nil
		}
	}
	return byTask, nil
}

func mergeByLine(paths []string, markerSize int) (merge.Result, error) {
	data, err := exec.Command("git", "merge-file", "--stdout", "--marker-size", strconv.Itoa(markerSize),
		"-L", "ours", "-L", "base", "-L", "theirs", "--", paths[1], paths[0], paths[2]).Output()
	const mostConflicts = 127 // git's exit code counts them, and is higher for a failure
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() > 0 && exit.ExitCode() <= mostConflicts {
		return merge.Result{Data: data, ProseConflicts: exit.ExitCode()}, nil
	}
	if err != nil {
		return merge.Result{}, fmt.Errorf("these files cannot be merged by task, nor by line: %w", withGitMessage(err))
	}
	return merge.Result{Data: data}, nil
}
