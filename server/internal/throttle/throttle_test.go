package throttle

import (
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

// All times are milliseconds of a simulated clock.
func TestWhenTheJobRuns(t *testing.T) {
	for name, c := range map[string]struct {
		delay, rest    time.Duration
		requests, runs []time.Duration
	}{
		"a burst is gathered":             {100, 0, []time.Duration{0, 10, 90}, []time.Duration{100}},
		"a stream does not put it off":    {100, 0, []time.Duration{0, 60, 120, 180, 240}, []time.Duration{100, 220, 340}},
		"a lone request needs no rest":    {0, 400, []time.Duration{0, 1000}, []time.Duration{0, 1000}},
		"a stream is thinned out":         {100, 400, []time.Duration{0, 150, 300, 450, 600}, []time.Duration{100, 500, 900}},
		"a late request still gets delay": {100, 400, []time.Duration{0, 450}, []time.Duration{100, 550}},
	} {
		synctest.Test(t, func(t *testing.T) {
			start, ran := time.Now(), make(chan time.Duration, len(c.requests))
			throttle := Throttle{Delay: c.delay * time.Millisecond, Rest: c.rest * time.Millisecond, Job: func() {
				ran <- time.Since(start) / time.Millisecond
			}}
			for _, at := range c.requests {
				time.Sleep(at*time.Millisecond - time.Since(start))
				throttle.Request()
			}
			time.Sleep(time.Hour)
			var runs []time.Duration
			for len(ran) > 0 {
				runs = append(runs, <-ran)
			}
			if !slices.Equal(runs, c.runs) {
				t.Errorf("%s: ran at %d, want %d", name, runs, c.runs)
			}
		})
	}
}
