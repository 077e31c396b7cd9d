package store

import (
	"os"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/fsnotify/fsnotify"
)

// pace is how eagerly a Watcher looks.
type pace struct {
	quiet   time.Duration // a burst has ended after this long without an event
	longest time.Duration // a burst that goes on is reported after this long
	poll    time.Duration // sizes and times are compared this often, for up to pollBatch files
	audit   time.Duration // and contents this often, whatever those say
	// filesOnly watches no folder, and leaves a list's first appearance to the poll.
	// It is for kqueue, which would keep every entry of a watched folder open.
	filesOnly bool
}

// pollBatch keeps an idle server idle: each further batch of files slows the poll.
const pollBatch = 32

// Watcher reports lists whose content has changed, whoever changed it and
// however. Events only say when to look; a slow poll stands in for them where
// the system sends none: on shares, and on Windows for a watched folder's own
// rename. No answer may depend on a Watcher.
type Watcher struct {
	changed func(path string)
	pace    pace
	events  *fsnotify.Watcher // nil where the system has no watches to spare
	stop    func()
	stopped chan struct{}

	mu      sync.Mutex
	files   map[string]*watchedFile
	folders map[string]os.FileInfo // each watched folder, as it was when its watch began
}

// NewWatcher calls changed, from one goroutine, with a path as it was given to
// SetPaths. The callback may call SetPaths, but not Close.
func NewWatcher(changed func(path string)) *Watcher {
	events, _ := fsnotify.NewWatcher() // without it the poll does all the work
	return startWatcher(changed, events, pace{
		quiet: 100 * time.Millisecond, longest: 850 * time.Millisecond,
		poll: 800 * time.Millisecond, audit: time.Minute,
		filesOnly: runtime.GOOS != "linux" && runtime.GOOS != "windows",
	})
}

func startWatcher(changed func(string), events *fsnotify.Watcher, pace pace) *Watcher {
	done := make(chan struct{})
	w := &Watcher{
		changed: changed, pace: pace, events: events,
		stop: sync.OnceFunc(func() { close(done) }), stopped: make(chan struct{}),
		folders: map[string]os.FileInfo{},
	}
	go w.run(done)
	return w
}

// SetPaths replaces the watched files. Each is absolute, may be a symlink, and
// need not exist. Every change made after it returns is reported.
func (w *Watcher) SetPaths(paths []string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	files := make(map[string]*watchedFile, len(paths))
	for _, path := range paths {
		if files[path] = w.files[path]; files[path] == nil {
			files[path] = &watchedFile{path: path, spelled: path}
		}
	}
	known := w.files
	w.files = files
	w.watchFolders()
	for path, file := range files {
		if known[path] == nil {
			file.refresh()
		}
	}
}

// Close returns once the last callback has.
func (w *Watcher) Close() {
	w.stop()
	<-w.stopped
}

func (w *Watcher) run(done <-chan struct{}) {
	defer close(w.stopped)
	touched := make(chan string, 256)
	var overflowed atomic.Bool
	if w.events != nil {
		go forward(w.events, touched, &overflowed)
		defer w.events.Close()
	}
	poll, audit := time.NewTicker(w.pace.poll), time.NewTicker(w.pace.audit)
	defer poll.Stop()
	defer audit.Stop()

	var settled <-chan time.Time
	var burstStart time.Time
	for {
		suspect := false
		select {
		case name := <-touched:
			lost := overflowed.Swap(false)
			suspect = w.suspect(func(file *watchedFile) bool { return file.concerns(name) || lost })
		case <-audit.C:
			suspect = w.suspect(func(*watchedFile) bool { return true })
		case <-poll.C:
			suspect = w.suspect((*watchedFile).looksChanged)
			poll.Reset(w.pollPeriod())
		case <-settled:
			settled = nil
			for _, path := range w.compare() {
				w.changed(path)
			}
		case <-done:
			return
		}
		if suspect {
			if settled == nil {
				burstStart = time.Now()
			}
			settled = time.After(min(w.pace.quiet, w.pace.longest-time.Since(burstStart)))
		}
	}
}

func (w *Watcher) pollPeriod() time.Duration {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.pace.poll * time.Duration(1+max(0, len(w.files)-1)/pollBatch)
}

// forward never blocks. On Windows, adding a watch waits for the goroutine that
// sends events, so the one that adds watches must not be their only reader.
func forward(events *fsnotify.Watcher, touched chan<- string, overflowed *atomic.Bool) {
	for open := true; open; {
		var event fsnotify.Event
		select {
		case event, open = <-events.Events:
		case _, open = <-events.Errors:
			overflowed.Store(true)
		}
		select {
		case touched <- event.Name:
		default:
			overflowed.Store(true)
		}
	}
}

// suspect marks the files that pass the test, and reports whether any did.
func (w *Watcher) suspect(test func(*watchedFile) bool) (found bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, file := range w.files {
		if test(file) {
			file.suspect, found = true, true
		}
	}
	return found
}

// compare returns the suspects whose content did change.
func (w *Watcher) compare() (changed []string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.watchFolders() // first, so that nothing slips between the look and the watch
	for path, file := range w.files {
		if file.suspect && file.refresh() {
			changed = append(changed, path)
		}
	}
	slices.Sort(changed)
	return changed
}

// watchFolders watches folders, because a file's own watch ends at the first
// save by rename. It renews the watch of a folder that has been replaced.
func (w *Watcher) watchFolders() {
	wanted := map[string]os.FileInfo{}
	for _, file := range w.files {
		for _, name := range file.trace() {
			if w.pace.filesOnly {
				if info := identify(name); info != nil && info.Mode().IsRegular() {
					wanted[name] = info
				}
			} else if folder, info := nearestFolder(name); info != nil {
				wanted[folder] = info
			}
		}
	}
	if w.events == nil {
		return
	}
	for folder, was := range w.folders {
		if !os.SameFile(was, wanted[folder]) {
			_ = w.events.Remove(folder) // it may have gone with its folder
			delete(w.folders, folder)
		}
	}
	// Neither record is enough alone. A new folder may get a deleted one's inode,
	// and on Windows a renamed folder's watch stays listed under the old name.
	listed := w.events.WatchList()
	for folder := range wanted {
		if w.folders[folder] == nil || !slices.Contains(listed, folder) {
			_ = w.events.Add(folder) // the poll covers a folder that cannot be watched
		}
	}
	w.folders = wanted
}
