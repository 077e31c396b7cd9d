package lsp

import (
	"sync"
	"sync/atomic"
	"time"
)

// A throttle runs its job a moment after it is asked to, once for all who asked meanwhile, and never twice at once.
// Unlike a debounce it is not put off by someone who keeps typing.
type throttle struct {
	delay   time.Duration
	job     func()
	waiting atomic.Bool
	running sync.Mutex
}

func (t *throttle) request() {
	if t.waiting.Swap(true) {
		return
	}
	time.AfterFunc(t.delay, func() {
		t.running.Lock()
		defer t.running.Unlock()
		t.waiting.Store(false)
		t.job()
	})
}
