// Package throttle gathers bursts of requests for one job. It must never know what the job is.
package throttle

import (
	"sync"
	"sync/atomic"
	"time"
)

// A Throttle runs its job a moment after it is asked to, once for all who asked meanwhile, and never twice at once.
// Unlike a debounce it is not put off by someone who keeps typing.
type Throttle struct {
	Delay   time.Duration
	Job     func()
	waiting atomic.Bool
	running sync.Mutex
}

// Request returns at once.
func (t *Throttle) Request() { t.RequestIn(t.Delay) }

// RequestIn is Request with another delay.
func (t *Throttle) RequestIn(delay time.Duration) {
	if t.waiting.Swap(true) {
		return
	}
	time.AfterFunc(delay, func() {
		t.running.Lock()
		defer t.running.Unlock()
		t.waiting.Store(false)
		t.Job()
	})
}
