package buffer

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"time"
)

var errUnreached = errors.New("nothing listens")

// Remote is an editor's text, as it was when Find read it.
type Remote struct {
	Text
	list  string
	claim claim
}

// Find reads the buffer of the list, which is named by its path after symlinks.
// It returns nil where no editor holds one, and ErrSilent or ErrBehind where one does and gives no text.
func Find(ctx context.Context, list string) (*Remote, error) {
	for _, reason := range Reasons {
		if remote, err := findAt(ctx, list, reason); remote != nil || err != nil {
			return remote, err
		}
	}
	return nil, nil
}

func findAt(ctx context.Context, list string, reason Reason) (*Remote, error) {
	path := claimPath(list, reason)
	for {
		held, ok := readClaim(path)
		if !ok {
			return nil, nil
		}
		timeout := Timeout
		if os.Remove(path+doubtSuffix) == nil {
			timeout = doubtfulTimeout
		}
		answer, err := held.exchange(ctx, timeout, nil)
		switch {
		case answer.Behind:
			return nil, ErrBehind
		case err == nil && answer.Text == nil:
			return nil, nil
		case err == nil:
			return &Remote{Text: *answer.Text, list: list, claim: held}, nil
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case !held.stands(path):
			continue // The list was saved, or the companion replaced, while we asked.
		case errors.Is(err, errUnreached) && !running(held.Editor):
			held.remove(path)
			return nil, nil
		}
		_ = os.WriteFile(path+doubtSuffix, nil, 0o600) // Without it, the next wait is merely longer.
		return nil, ErrSilent
	}
}

// Apply makes a change in the editor, if its buffer is still the one that was read, and returns Outcome.ToSave.
// It fails with ErrChanged, ErrTyping or ErrSilent. Once sent, a change is not cancelled: its outcome must be known.
func (r *Remote) Apply(ctx context.Context, change Change) (toSave []byte, err error) {
	change.Version, change.Saved = r.Version, r.Saved
	timeout := Timeout
	if r.Focused {
		timeout = focusedTimeout
	}
	answer, err := r.claim.exchange(context.WithoutCancel(ctx), timeout, &change)
	switch {
	case err != nil && !errors.Is(err, errUnreached):
		return nil, ErrSilent
	case answer.Typing:
		return nil, ErrTyping
	case !answer.Applied:
		return nil, ErrChanged
	}
	return answer.ToSave, nil
}

func (c claim) exchange(ctx context.Context, timeout time.Duration, change *Change) (response, error) {
	deadline := time.Now().Add(timeout)
	ctx, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	conn, err := dial(ctx, c.Address)
	if err != nil {
		return response{}, fmt.Errorf("%w: %w", errUnreached, err)
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()

	if err := json.NewEncoder(conn).Encode(request{Deadline: deadline, Change: change, Raw: true}); err != nil {
		return response{}, err
	}
	return readResponse(conn)
}
