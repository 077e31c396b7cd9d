package buffer

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"time"
)

// An editor that is too slow to answer may be saving, and then erases what is written to the file. So whoever goes
// past it also leaves the change beside its claim, where the companion finds it even after that save.

const (
	bypassSuffix = ".past"
	// After this long, a change has been seen in the file, and the person may have taken it back.
	bypassLife = time.Minute
)

// A bypass is the folder of the changes that went past one editor.
type bypass string

type bypassed struct{ Before, After string }

func bypassOf(list string, editor int) bypass {
	return bypass(fmt.Sprintf("%s.%d%s", claimPath(list, Unsaved), editor, bypassSuffix))
}

// Unread is the editor, answering or not, that has claimed a list for its unsaved text, or nil. The file stands in
// for that text.
func Unread(list string) *Remote {
	if held, ok := readClaim(claimPath(list, Unsaved)); ok {
		return &Remote{Text: Text{Saved: true}, list: list, claim: held}
	}
	return nil
}

// WentPast is for a change that has been written to the file without the editor's answer.
func (r *Remote) WentPast(before, after []byte) {
	bypassOf(r.list, r.claim.Editor).leave(before, after)
}

func (p bypass) leave(before, after []byte) {
	if checkPrivate(folder()) != nil {
		return
	}
	p.recent()
	path := filepath.Join(string(p), fmt.Sprintf("%020d.json", time.Now().UnixNano()))
	if err := writeJSON(path, bypassed{string(plain(before)), string(plain(after))}); err != nil {
		log.Printf("a save in the editor could erase this change: %v", err)
	}
}

// recent gives the files in order, and removes the old ones.
func (p bypass) recent() (paths []string) {
	entries, _ := os.ReadDir(string(p))
	if len(entries) == 0 || checkPrivate(folder()) != nil {
		return nil
	}
	for _, entry := range entries {
		path := filepath.Join(string(p), entry.Name())
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > bypassLife {
			_ = os.Remove(path)
		} else if filepath.Ext(path) == ".json" {
			paths = append(paths, path)
		}
	}
	return paths
}

// read gives the changes, and the way to be done with them.
func (p bypass) read() (all changes, done func()) {
	paths := p.recent()
	var runs []bypassed
	for _, path := range paths {
		var one bypassed
		if data, err := os.ReadFile(path); err != nil || json.Unmarshal(data, &one) != nil {
			continue
		}
		// A text that has the last of a run would seem to lack the first.
		if last := len(runs) - 1; last >= 0 && runs[last].After == one.Before {
			runs[last].After = one.After
		} else {
			runs = append(runs, one)
		}
	}
	for _, run := range runs {
		all.add(fromFile, []byte(run.Before), []byte(run.After), 0)
	}
	return all, func() {
		for _, path := range paths {
			_ = os.Remove(path)
		}
	}
}

// sweep removes the folder once it is empty.
func (p bypass) sweep() {
	p.recent()
	_ = os.Remove(string(p))
}
