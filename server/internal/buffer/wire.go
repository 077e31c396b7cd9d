package buffer

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"
	"time"

	"ticklist/server/internal/mdtext"
)

// Timeout is how long a process waits for one answer before it gives the companion up. On a busy machine an editor is
// seconds behind, and going past it risks a conflict at its next save. But other writers wait only 5 for the lock.
const Timeout = 4 * time.Second

// focusedTimeout is the wait for a change that was sent to the editor that has the keyboard. Keys may be queued there
// that reword the very task, so that a change to the file could not be carried over.
const focusedTimeout = 15 * time.Second

// doubtfulTimeout is the wait for a read once one has gone unanswered. Writers wait while they hold the list's lock,
// so a companion that stays hung must not cost each of them the whole wait.
const doubtfulTimeout = 400 * time.Millisecond

var (
	// ErrChanged means that nothing was applied because the buffer has moved on. Read it again.
	ErrChanged = errors.New("the editor's buffer changed")
	// ErrSilent means that an editor holds the list and its companion is dead or hung. An edit may still have landed.
	ErrSilent = errors.New("the editor did not answer")
	// ErrBehind means that the editor is too slow to be read while someone types in it. The file must not be changed.
	ErrBehind = errors.New("the editor is behind its typist")
	// ErrTyping means that nothing was applied because it would take away the text that someone is typing in.
	ErrTyping = errors.New("someone is typing there")
	// ErrHeld means that another editor holds unsaved changes to the same list.
	ErrHeld = errors.New("another editor holds unsaved changes to this list")
)

// Text is a buffer's content at one version.
type Text struct {
	Data     []byte    `json:"data"`
	Version  int       `json:"version"`
	Modified time.Time `json:"modified"`
	// Saved says that Data is also the file's content.
	Saved bool `json:"saved,omitempty"`
	// Focused says that keystrokes can reach it.
	Focused bool `json:"focused,omitempty"`
}

// Edit replaces a range of bytes.
type Edit = mdtext.Edit

// Change is a set of ordered edits that must be applied to exactly one version, or not at all.
type Change struct {
	// Version and Saved are those of the Text that was read.
	Version int    `json:"version"`
	Saved   bool   `json:"saved,omitempty"`
	Edits   []Edit `json:"edits"`
	// ByPerson is for what the person asked for in the editor, which their own typing does not hold up.
	ByPerson bool `json:"byPerson,omitempty"`
	Receipt  `json:"receipt"`
}

// Receipt is what the companion keeps of a change, to offer it again if it is dropped.
type Receipt struct {
	Summary string `json:"summary"`
	// Patch is for a companion of the first release.
	Patch json.RawMessage `json:"patch"`
}

// Outcome is what became of a Change.
type Outcome struct {
	Applied bool `json:"applied,omitempty"`
	// Typing is why it was not applied.
	Typing bool `json:"typing,omitempty"`
	// ToSave is the file's due content, where the list was saved and the editor did not save the change.
	ToSave []byte `json:"toSave,omitempty"`
}

// One connection carries one request and one response.
type request struct {
	// Deadline keeps a companion that wakes up late from applying what its caller has given up.
	Deadline time.Time `json:"deadline"`
	// Change is nil for a read.
	Change *Change `json:"change,omitempty"`
	// Raw asks for a text's bytes after the response, as reading them from JSON takes half as long as parsing the list.
	// The first release neither asks for that nor grants it.
	Raw bool `json:"raw,omitempty"`
}

type response struct {
	Text   *Text `json:"text,omitempty"`
	Behind bool  `json:"behind,omitempty"`
	// Follows is how many bytes of the text come after this line.
	Follows int `json:"follows,omitempty"`
	Outcome
}

func writeResponse(w io.Writer, reply response, raw bool) error {
	var data []byte
	if raw && reply.Text != nil && len(reply.Text.Data) > 0 {
		bare := *reply.Text
		data, bare.Data = bare.Data, nil
		reply.Text, reply.Follows = &bare, len(data)
	}
	if err := json.NewEncoder(w).Encode(reply); err != nil || data == nil {
		return err
	}
	_, err := w.Write(data)
	return err
}

func readResponse(r io.Reader) (answer response, err error) {
	lines := bufio.NewReader(r)
	line, err := lines.ReadBytes('\n')
	if err == nil {
		err = json.Unmarshal(line, &answer)
	}
	if err == nil && answer.Text != nil && answer.Follows > 0 {
		answer.Text.Data = make([]byte, answer.Follows)
		_, err = io.ReadFull(lines, answer.Text.Data)
	}
	return answer, err
}
