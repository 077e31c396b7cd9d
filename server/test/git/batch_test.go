package git

import (
	"bufio"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"ticklist/server/test/harness"
)

// fork is a file and two branches of it.
type fork struct {
	path               string
	base, ours, theirs []byte
}

// importForks makes the branches baseN, oursN and theirsN for each fork.
func (r repo) importForks(forks []fork) {
	var stream strings.Builder
	commit := func(branch, from, path string, list []byte) {
		fmt.Fprintf(&stream, "commit refs/heads/%s\ncommitter Test <test@example.com> 0 +0000\ndata %d\n%s\n%s", branch, len(branch), branch, from)
		fmt.Fprintf(&stream, "M 644 inline %s\ndata %d\n%s\n", path, len(list), list)
	}
	for i, f := range forks {
		commit(fmt.Sprint("base", i), "", f.path, f.base)
		from := fmt.Sprintf("from refs/heads/base%d\n", i)
		commit(fmt.Sprint("ours", i), from, f.path, f.ours)
		commit(fmt.Sprint("theirs", i), from, f.path, f.theirs)
	}
	r.feed(stream.String(), "fast-import", "--quiet")
	r.git("pack-refs", "--all")
}

// mergeForks has git merge every fork, as "git merge" would but with no working
// tree. It returns the merged lists, and nil for those with a conflict.
func (r repo) mergeForks(forks []fork) [][]byte {
	var requests, files strings.Builder
	for i := range forks {
		fmt.Fprintf(&requests, "ours%d theirs%d\n", i, i)
	}
	output := r.feed(requests.String(), "merge-tree", "--write-tree", "--stdin", "--name-only", "--no-messages")
	merges := regexp.MustCompile("([01])\x00([0-9a-f]{40,})\x00").FindAllStringSubmatch(output, -1)
	if len(merges) != len(forks) {
		r.t.Fatalf("git reports %d merges, want %d", len(merges), len(forks))
	}
	for i, merge := range merges {
		fmt.Fprintf(&files, "%s:%s\n", merge[2], forks[i].path)
	}
	blobs := bufio.NewReader(strings.NewReader(r.feed(files.String(), "cat-file", "--batch=%(objectsize)")))
	results := make([][]byte, len(forks))
	for i, merge := range merges {
		header, err := blobs.ReadString('\n')
		harness.Check(r.t, err)
		size, err := strconv.Atoi(strings.TrimSpace(header))
		harness.Check(r.t, err)
		blob := make([]byte, size+len("\n"))
		_, err = io.ReadFull(blobs, blob)
		harness.Check(r.t, err)
		if merge[1] == "1" {
			results[i] = blob[:size]
		}
	}
	return results
}

func (r repo) feed(input string, args ...string) string {
	cmd := r.command(args...)
	cmd.Stdin = strings.NewReader(input)
	return r.must(cmd)
}
