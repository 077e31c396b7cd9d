package store

import (
	"errors"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"ticklist/server/test/harness"
)

func tenThousandTasks(b *testing.B) (dir, list string) {
	return harness.Project(b, strings.Repeat("- [ ] A task of about the length that people write\n", 10_000))
}

func BenchmarkWarmRead(b *testing.B) {
	_, list := tenThousandTasks(b)
	known := mustRead(b, list).Data
	b.ReportAllocs()
	for b.Loop() {
		_, err := Read(list, known)
		harness.Check(b, err)
	}
}

// BenchmarkWrite alternates the whole write path with a bare durable write,
// since a disk's speed drifts too much to compare separate runs.
func BenchmarkWrite(b *testing.B) {
	dir, list := tenThousandTasks(b)
	journal, data := newJournal(b), mustRead(b, list).Data
	var ours, bare []time.Duration
	for b.Loop() {
		start := time.Now()
		lock := mustAcquire(b, list)
		old, err := Read(list, data)
		harness.Check(b, errors.Join(err, lock.Replace(old, data)))
		mustAppend(b, journal, Entry{Summary: "Ticked a task", Patch: patchOf(200)})
		lock.Release()
		ours = append(ours, time.Since(start))

		start = time.Now()
		content, err := os.ReadFile(list)
		harness.Check(b, err)
		file, err := os.Create(list + ".new")
		harness.Check(b, err)
		_, err = file.Write(content)
		harness.Check(b, errors.Join(err, file.Sync(), file.Close(), os.Rename(file.Name(), list)))
		syncFolder(dir)
		bare = append(bare, time.Since(start))
	}
	slices.Sort(ours)
	slices.Sort(bare)
	b.ReportMetric(float64(ours[len(ours)/2].Microseconds()), "ours-µs")
	b.ReportMetric(float64(bare[len(bare)/2].Microseconds()), "bare-µs")
}
