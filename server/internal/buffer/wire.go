package buffer

import (
	"encoding/json"
	"errors"
	"time"
)

// Patience is how long a process waits for one answer before it gives the companion up.
const Patience = 2 * time.Second

// doubtfulPatience is the wait for a read once one has gone unanswered. Writers wait while they hold the list's lock,
// so a companion that stays hung must not cost each of them the whole wait.
const doubtfulPatience = 400 * time.Millisecond

var (
	// ErrChanged means that nothing was applied because the buffer has moved on. Read it again.
	ErrChanged = errors.New("the editor's buffer changed")
	// ErrSilent means that an editor holds the list and its companion is dead or hung. An edit may still have landed.
	ErrSilent = errors.New("the editor did not answer")
	// ErrHeld means that another editor holds unsaved changes to the same list.
	ErrHeld = errors.New("another editor holds unsaved changes to this list")
)

// Text is a buffer's content at one version.
type Text struct {
	Data     []byte    `json:"data"`
	Version  int       `json:"version"`
	Modified time.Time `json:"modified"`
}

// Edit replaces the bytes from Start up to End.
type Edit struct {
	Start int    `json:"start"`
	End   int    `json:"end"`
	Text  string `json:"text"`
}

// Change is a set of ordered edits that must be applied to exactly one version, or not at all.
type Change struct {
	Version int    `json:"version"`
	Edits   []Edit `json:"edits"`
	Receipt `json:"receipt"`
}

// Receipt is what the companion keeps of a change, to offer it again if the buffer is discarded.
type Receipt struct {
	Summary string          `json:"summary"`
	Patch   json.RawMessage `json:"patch"`
}

// One connection carries one request and one response.
type request struct {
	// Deadline keeps a companion that wakes up late from applying what its caller has given up.
	Deadline time.Time `json:"deadline"`
	// Change is nil for a read.
	Change *Change `json:"change,omitempty"`
}

type response struct {
	Text    *Text `json:"text,omitempty"`
	Applied bool  `json:"applied,omitempty"`
}
