package git

import (
	"bufio"
	"fmt"
	"io"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"ticklist/server/internal/samples"
	"ticklist/server/internal/todo"
	"ticklist/server/test/harness"
)

const (
	pairCount  = 1000
	leastClean = 950
	leastTasks = 4
)

// Each side of a pair changes different tasks of one sample list.
func TestSeededPairsOfBranches(t *testing.T) {
	var lists []*todo.Doc
	var names []string
	for _, sample := range samples.All(t) {
		doc, err := todo.Parse(sample.Text)
		harness.Check(t, err)
		if doc.Len() >= leastTasks {
			lists, names = append(lists, doc), append(names, sample.Name)
		}
	}
	pairs := make([]*pair, pairCount)
	for seed := range pairs {
		pairs[seed] = newPair(lists[seed%len(lists)], rand.New(rand.NewPCG(uint64(seed), 7)))
	}
	r := newRepo(t, "")
	r.importPairs(pairs)

	clean := 0
	for seed, result := range r.mergePairs() {
		p := pairs[seed]
		if result == nil {
			t.Logf("seed %d (%s) has a conflict: %q", seed, names[seed%len(names)], p.log)
			continue
		}
		clean++
		if err := p.check(result); err != nil {
			t.Errorf("seed %d (%s), after %q: %v", seed, names[seed%len(names)], p.log, err)
		}
	}

	r.git("config", "--remove-section", "merge.ticklist")
	plainClean := len(slices.DeleteFunc(r.mergePairs(), func(result []byte) bool { return result == nil }))
	t.Logf("of %d pairs on %d lists, Ticklist merges %d cleanly and plain git %d", pairCount, len(lists), clean, plainClean)
	if clean < leastClean {
		t.Errorf("%d pairs merge cleanly, want at least %d", clean, leastClean)
	}
}

func TestCheckNoticesALostSideAndADoubledTask(t *testing.T) {
	doc, err := todo.Parse([]byte(plan))
	harness.Check(t, err)
	for seed := range uint64(50) {
		p := newPair(doc, rand.New(rand.NewPCG(seed, 7)))
		if p.check(p.sides[0].Source()) == nil && p.check(p.sides[1].Source()) == nil {
			t.Errorf("either side alone passes for the merge of %q", p.log)
		}
	}
	if p := (pair{base: doc, sides: [2]*todo.Doc{doc, doc}}); p.check([]byte(plan+"- [ ] Delta\n")) == nil {
		t.Error("a doubled task passes")
	}
}

// importPairs makes the branches baseN, oursN and theirsN for each pair.
func (r repo) importPairs(pairs []*pair) {
	var stream strings.Builder
	commit := func(branch, from string, doc *todo.Doc) {
		fmt.Fprintf(&stream, "commit refs/heads/%s\ncommitter Test <test@example.com> 0 +0000\ndata %d\n%s\n%s", branch, len(branch), branch, from)
		fmt.Fprintf(&stream, "M 644 inline TODO.md\ndata %d\n%s\n", len(doc.Source()), doc.Source())
	}
	for i, p := range pairs {
		commit(fmt.Sprint("base", i), "", p.base)
		from := fmt.Sprintf("from refs/heads/base%d\n", i)
		commit(fmt.Sprint("ours", i), from, p.sides[0])
		commit(fmt.Sprint("theirs", i), from, p.sides[1])
	}
	r.feed(stream.String(), "fast-import", "--quiet")
	r.git("pack-refs", "--all")
}

// mergePairs has git merge every pair, as "git merge" would but with no working
// tree. It returns the merged lists, and nil for those with a conflict.
func (r repo) mergePairs() [][]byte {
	var requests, files strings.Builder
	for i := range pairCount {
		fmt.Fprintf(&requests, "ours%d theirs%d\n", i, i)
	}
	output := r.feed(requests.String(), "merge-tree", "--write-tree", "--stdin", "--name-only", "--no-messages")
	merges := regexp.MustCompile("([01])\x00([0-9a-f]{40,})\x00").FindAllStringSubmatch(output, -1)
	if len(merges) != pairCount {
		r.t.Fatalf("git reports %d merges, want %d", len(merges), pairCount)
	}
	for _, merge := range merges {
		fmt.Fprintf(&files, "%s:TODO.md\n", merge[2])
	}
	blobs := bufio.NewReader(strings.NewReader(r.feed(files.String(), "cat-file", "--batch=%(objectsize)")))
	results := make([][]byte, pairCount)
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
