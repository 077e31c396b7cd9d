package store

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"time"
)

const (
	journalSuffix = ".jsonl"

	// A journal is trimmed each time it grows past a multiple of trimStep. That
	// keeps one trimStep of entries, or keptEntries of them if that is more, so
	// that one huge change neither evicts all others nor is evicted at once.
	trimStep     = 1 << 20
	keptEntries  = 50
	maxKeptSize  = 16 << 20
	MaxPatchSize = maxKeptSize - trimStep // a larger one is not kept

	maxJournals   = 500
	maxJournalAge = 90 * 24 * time.Hour
)

// tail returns the journal's content and where that starts, which is at 0
// unless the file is larger than Ticklist ever makes it.
func (j Journal) tail() (content []byte, offset int64, err error) {
	file, info, err := openRegular(j.path, os.O_RDONLY)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, 0, nil
	}
	if err != nil {
		return nil, 0, err
	}
	defer file.Close()
	offset = max(0, info.Size()-maxKeptSize-trimStep)
	content = make([]byte, info.Size()-offset)
	n, err := file.ReadAt(content, offset)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, 0, err
	}
	return content[:n], offset, nil
}

// linesBackward yields each line with its offset, the last one first.
func linesBackward(content []byte) iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		for end := len(content); end > 0; {
			start := bytes.LastIndexByte(content[:end-1], '\n') + 1
			if !yield(start, content[start:end]) {
				return
			}
			end = start
		}
	}
}

// trim drops the oldest entries. If it fails, the next step's trim makes up.
func (j Journal) trim() {
	content, offset, err := j.tail()
	if err != nil {
		return
	}
	cut, kept := len(content), 0
	for start := range linesBackward(content) {
		if len(content)-start > maxKeptSize || kept >= keptEntries && len(content)-cut >= trimStep {
			break
		}
		cut, kept = start, kept+1
	}
	if cut == 0 && offset == 0 {
		return
	}
	next := j.path + ".tmp"
	if os.WriteFile(next, content[cut:], 0o600) != nil || whileInUse(func() error { return os.Rename(next, j.path) }) != nil {
		_ = os.Remove(next)
	}
}

// pruneJournals makes room for a new journal, by removing those of lists that
// have not been changed for longest.
func pruneJournals(folder string) {
	entries, _ := os.ReadDir(folder)
	var journals []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			journals = append(journals, info)
		}
	}
	slices.SortFunc(journals, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for rank, info := range journals {
		if rank >= maxJournals-1 || time.Since(info.ModTime()) > maxJournalAge {
			_ = os.Remove(filepath.Join(folder, info.Name()))
		}
	}
}
