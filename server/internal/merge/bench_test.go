package merge

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// The time for each task should not grow from 10,000 tasks to 100,000.
func BenchmarkLists(b *testing.B) {
	for _, shape := range []string{"scattered", "shuffled", "reworded", "twins"} {
		for _, size := range []int{10_000, 100_000} {
			b.Run(fmt.Sprint(shape, "/", size), func(b *testing.B) {
				was, our, their := largeLists(shape, size)
				for b.Loop() {
					if result := mustMerge(b, was, our, their); result.Conflicts() > 0 {
						b.Fatal(result.Conflicts(), "conflicts")
					}
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*size), "ns/task")
			})
		}
	}
}

// largeLists has theirs tick every tenth task, and ours change the list as shape says.
func largeLists(shape string, size int) (was, our, their string) {
	lines := make([]string, size)
	for i := range lines {
		lines[i] = fmt.Sprintf("- [ ] Task number %d\n", i)
		if shape == "twins" {
			lines[i] = "- [ ] The same task\n"
		}
	}
	ourLines, theirLines := slices.Clone(lines), slices.Clone(lines)
	for i := range lines {
		switch {
		case shape == "reworded":
			ourLines[i] = fmt.Sprintf("- [ ] Task number %d, again\n", i)
		case i%10 == 3:
			ourLines[i] += "  A note\n"
		case i%10 == 6 && shape == "scattered":
			ourLines[i] = ""
		}
		if i%10 == 0 {
			theirLines[i] = strings.Replace(lines[i], "[ ]", "[x]", 1)
		}
	}
	if shape == "shuffled" {
		rand.New(rand.NewPCG(1, 2)).Shuffle(size, func(i, j int) { ourLines[i], ourLines[j] = ourLines[j], ourLines[i] })
	}
	return strings.Join(lines, ""), strings.Join(ourLines, ""), strings.Join(theirLines, "")
}
