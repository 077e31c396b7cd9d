package mcp

import (
	"encoding/json"
	"maps"
	"slices"
	"sync"
)

const maxSubscriptions = 256

// A listener is one client's interest in changes. It keeps flags, not a queue,
// so a client that is slow to read costs no memory and delays nobody.
type listener struct {
	// subscriptionID is the id of a modern listen request; legacy notices have none.
	subscriptionID string
	wantsList      bool
	// wake holds a value while take may have something to return.
	wake chan struct{}

	mu          sync.Mutex
	listChanged bool
	updated     map[string]bool // by subscribed URI
}

func newListener(subscriptionID string, wantsList bool) *listener {
	return &listener{subscriptionID: subscriptionID, wantsList: wantsList, wake: make(chan struct{}, 1), updated: map[string]bool{}}
}

func (l *listener) subscribe(uri string) error {
	if err := checkURI(uri); err != nil {
		return err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if _, known := l.updated[uri]; known {
		return nil
	}
	if len(l.updated) == maxSubscriptions {
		return invalidParams("The limit is %d subscribed resources", maxSubscriptions)
	}
	l.updated[uri] = false
	return nil
}

func (l *listener) unsubscribe(uri string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.updated, uri)
}

func (l *listener) changed(affects func(uri string) bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.listChanged = l.wantsList
	for uri, already := range l.updated {
		l.updated[uri] = already || affects(uri)
	}
	select {
	case l.wake <- struct{}{}:
	default:
	}
}

// take returns the notices that are due, each once.
func (l *listener) take() (due []notification) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.listChanged {
		l.listChanged = false
		due = append(due, l.notice("notifications/resources/list_changed", object{}))
	}
	for _, uri := range slices.Sorted(maps.Keys(l.updated)) {
		if l.updated[uri] {
			l.updated[uri] = false
			due = append(due, l.notice("notifications/resources/updated", object{"uri": uri}))
		}
	}
	return due
}

func (l *listener) notice(method string, params object) notification {
	return notification{"2.0", method, l.tag(params)}
}

func (l *listener) tag(o object) object {
	if l.subscriptionID != "" {
		o["_meta"] = object{metaSubscriptionID: json.RawMessage(l.subscriptionID)}
	}
	return o
}
