package mcp

import (
	"context"
	"maps"
	"slices"
	"sync"
)

// A notifier runs Config.Watch and passes its news to the listeners.
type notifier struct {
	watch func(context.Context, ChangeFunc)

	watchMu      sync.Mutex
	stopWatching context.CancelFunc
	closed       bool

	mu        sync.Mutex
	listeners map[*listener]struct{}
}

// start returns once changes are being watched.
func (n *notifier) start() {
	n.watchMu.Lock()
	defer n.watchMu.Unlock()
	if n.watch == nil || n.stopWatching != nil || n.closed {
		return
	}
	ctx, stop := context.WithCancel(context.Background())
	n.stopWatching = stop
	n.watch(ctx, n.changed)
}

// restart follows a change of workspace, after which any resource may differ.
func (n *notifier) restart() {
	if n.stop(false) {
		n.start()
		n.changed(func(string) bool { return true })
	}
}

func (n *notifier) stop(forGood bool) (wasWatching bool) {
	n.watchMu.Lock()
	defer n.watchMu.Unlock()
	n.closed = n.closed || forGood
	if n.stopWatching == nil {
		return false
	}
	n.stopWatching()
	n.stopWatching = nil
	return true
}

func (n *notifier) add(l *listener) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.listeners[l] = struct{}{}
}

func (n *notifier) remove(l *listener) {
	n.mu.Lock()
	defer n.mu.Unlock()
	delete(n.listeners, l)
}

func (n *notifier) changed(affects func(uri string) bool) {
	n.mu.Lock()
	listeners := slices.Collect(maps.Keys(n.listeners))
	n.mu.Unlock()
	for _, l := range listeners {
		l.changed(affects)
	}
}
