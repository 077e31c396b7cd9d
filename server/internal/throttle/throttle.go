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
	Delay time.Duration
	// Rest is the least time between two runs. It thins out a stream of requests, and does not hold up a lone one.
	Rest time.Duration
	Job  func()

	waiting atomic.Bool
	running sync.Mutex
	rested  time.Time // under running
}

// Request returns at once.
func (t *Throttle) Request() {
	if t.waiting.Swap(true) {
		return
	}
	time.AfterFunc(t.Delay, func() {
		t.running.Lock()
		defer t.running.Unlock()
		time.Sleep(time.Until(t.rested))
		t.waiting.Store(false)
		t.Job()
		t.rested = time.Now().Add(t.Rest)
	})
}
