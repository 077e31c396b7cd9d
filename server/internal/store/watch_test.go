package store

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/fsnotify/fsnotify"

	"ticklist/server/test/harness"
)

const never = time.Hour

var (
	byEvents = pace{quiet: 20 * time.Millisecond, longest: never, poll: never, audit: never}
	byPoll   = pace{quiet: time.Millisecond, longest: never, poll: 5 * time.Millisecond, audit: never}
)

type watching struct {
	*testing.T
	watcher *Watcher
	notices chan string
	marker  string
}

// watch also watches a marker file, which sorts after every list.
func watch(t *testing.T, pace pace, list string) *watching {
	var events *fsnotify.Watcher
	if pace.poll == never && pace.audit == never {
		var err error
		events, err = fsnotify.NewWatcher()
		harness.Check(t, err)
	}
	w := &watching{T: t, notices: make(chan string, 1000), marker: filepath.Join(t.TempDir(), "marker")}
	w.watcher = startWatcher(func(path string) { w.notices <- path }, events, pace)
	t.Cleanup(w.watcher.Close)
	w.watcher.SetPaths([]string{list, w.marker})
	return w
}

// count returns how many notices the list has had. The marker's own notice shows
// that the watcher has dealt with all that came before.
func (w *watching) count() (notices int) {
	w.Helper()
	saveByRename(w.T, w.marker, time.Now().String())
	for {
		select {
		case path := <-w.notices:
			if path == w.marker {
				return notices
			}
			notices++
		case <-time.After(harness.Timeout):
			w.Fatal("the watcher is silent")
		}
	}
}

func (w *watching) wantNotice(after string) {
	w.Helper()
	for range 2 { // the marker's event can overtake one from another folder
		if w.count() > 0 {
			return
		}
	}
	w.Fatalf("no notice after %s", after)
}

func saveByRename(t *testing.T, path, content string) {
	harness.Write(t, path+".new", content)
	harness.Check(t, os.Rename(path+".new", path))
}

func eitherWay(t *testing.T, test func(t *testing.T, pace pace)) {
	t.Run("events", func(t *testing.T) { test(t, byEvents) })
	t.Run("poll", func(t *testing.T) { test(t, byPoll) })
}

func TestEveryKindOfEditIsNoticed(t *testing.T) {
	eitherWay(t, func(t *testing.T, pace pace) {
		docs := filepath.Join(t.TempDir(), "project", "docs")
		list := filepath.Join(docs, "TODO.md")
		w := watch(t, pace, list)
		for round := range 2 {
			harness.Write(t, list, "")
			w.wantNotice("creation, with its folders")
			harness.Write(t, list, "in place")
			w.wantNotice("a save in place")
			saveByRename(t, list, "renamed!")
			w.wantNotice("a save by rename")
			harness.Check(t, os.Remove(list))
			w.wantNotice("deletion")
			harness.Write(t, list, "again")
			w.wantNotice("re-creation")
			harness.Check(t, os.Rename(docs, fmt.Sprint(docs, round)))
			harness.Write(t, list, "another branch")
			w.wantNotice("the folder was replaced")
			harness.Write(t, list, "edited on that branch")
			w.wantNotice("a save in the new folder")
			harness.Check(t, os.RemoveAll(docs))
			w.wantNotice("the folder was deleted")
		}
	})
}

func TestSymlinksAreFollowed(t *testing.T) {
	eitherWay(t, func(t *testing.T, pace pace) {
		link := filepath.Join(t.TempDir(), "TODO.md")
		_, first := harness.Project(t, "first")
		_, second := harness.Project(t, "second")
		harness.Check(t, os.Symlink(first, link))
		w := watch(t, pace, link)
		saveByRename(t, first, "first, edited")
		w.wantNotice("an edit of the target")
		harness.Check(t, os.Remove(link))
		harness.Check(t, os.Symlink(second, link))
		w.wantNotice("the link was pointed elsewhere")
		harness.Write(t, link, "second, edited")
		w.wantNotice("an edit of the new target")
	})
}

func TestAListThatAppearsInAnotherCaseIsNoticed(t *testing.T) {
	eitherWay(t, func(t *testing.T, pace pace) {
		dir := t.TempDir()
		harness.Check(t, os.Chtimes(dir, time.Time{}, time.Unix(0, 0))) // the clock may not tick before the write
		w := watch(t, pace, filepath.Join(dir, "TODO.md"))
		saveByRename(t, filepath.Join(dir, "todo.md"), "new")
		w.wantNotice("creation")
		harness.Check(t, os.Rename(filepath.Join(dir, "todo.md"), filepath.Join(dir, "Todo.md")))
		if !exists(filepath.Join(dir, "TODO.md")) { // else the file system ignores case, and nothing changed
			w.wantNotice("a rename to a third spelling")
		}
		harness.Write(t, filepath.Join(dir, "Todo.md"), "edited")
		w.wantNotice("an edit under that spelling")
	})
}

// A folder's watch begins after the folder does, so its first files raise no event.
func TestAListThatArrivesWithItsFolderIsNoticed(t *testing.T) {
	eitherWay(t, func(t *testing.T, pace pace) {
		dir := t.TempDir()
		harness.Write(t, filepath.Join(dir, "draft", "todo.md"), "new")
		w := watch(t, pace, filepath.Join(dir, "docs", "TODO.md"))
		harness.Check(t, os.Rename(filepath.Join(dir, "draft"), filepath.Join(dir, "docs")))
		w.wantNotice("the folder was moved in")
	})
}

func TestUnchangedContentGivesNoNotice(t *testing.T) {
	eitherWay(t, func(t *testing.T, pace pace) {
		dir, list := harness.Project(t, "same")
		w := watch(t, pace, list)
		saveByRename(t, list, "same")
		harness.Check(t, os.Chtimes(list, time.Time{}, time.Unix(0, 0)))
		harness.Write(t, filepath.Join(dir, "README.md"), "another file")
		if notices := w.count(); notices != 0 {
			t.Errorf("%d notices", notices)
		}
	})
}

func TestABurstGivesOneOrTwoNotices(t *testing.T) {
	_, list := harness.Project(t, "")
	patient := byEvents
	patient.quiet = 500 * time.Millisecond
	w := watch(t, patient, list)
	for i := range 200 {
		harness.Write(t, list, fmt.Sprint(i))
	}
	if notices := w.count(); notices != 1 && notices != 2 {
		t.Errorf("%d notices", notices)
	}
}

func TestABurstThatNeverEndsIsReported(t *testing.T) {
	_, list := harness.Project(t, "")
	w := watch(t, pace{quiet: never, longest: 20 * time.Millisecond, poll: never, audit: never}, list)
	harness.Write(t, list, "edited")
	w.wantNotice("the longest wait")
}

func TestTheAuditFindsWhatSizeAndTimeHide(t *testing.T) {
	_, list := harness.Project(t, "- [ ] a")
	modified := mustRead(t, list).Modified
	w := watch(t, pace{quiet: time.Millisecond, longest: never, poll: never, audit: 20 * time.Millisecond}, list)
	harness.Write(t, list, "- [x] a")
	harness.Check(t, os.Chtimes(list, modified, modified))
	w.wantNotice("a tick that kept size and time")
}

func TestADroppedPathIsForgotten(t *testing.T) {
	_, list := harness.Project(t, "")
	w := watch(t, byEvents, list)
	w.watcher.SetPaths([]string{w.marker})
	harness.Write(t, list, "edited")
	if notices, watches := w.count(), w.watcher.events.WatchList(); notices != 0 || len(watches) != 1 {
		t.Errorf("%d notices, and watches on %q", notices, watches)
	}
}

func TestManyListsSlowThePoll(t *testing.T) {
	for lists, want := range map[int]time.Duration{0: time.Second, 32: time.Second, 33: 2 * time.Second, 512: 16 * time.Second} {
		w := Watcher{pace: pace{poll: time.Second}, files: map[string]*watchedFile{}}
		for i := range lists {
			w.files[fmt.Sprint(i)] = nil
		}
		if got := w.pollPeriod(); got != want {
			t.Errorf("%d lists are polled every %v, want %v", lists, got, want)
		}
	}
}

func TestWhereFoldersCostDescriptorsOnlyFilesAreWatched(t *testing.T) {
	_, list := harness.Project(t, "first")
	_, marker := harness.Project(t, "")
	pace := byEvents
	pace.filesOnly = true
	w := watch(t, pace, list)
	w.marker = marker
	w.watcher.SetPaths([]string{list, marker})
	for _, content := range []string{"second", "third"} {
		saveByRename(t, list, content)
		w.wantNotice("a save by rename")
	}
	for _, name := range w.watcher.events.WatchList() {
		if identify(name).IsDir() {
			t.Errorf("%s is watched", name)
		}
	}
}
