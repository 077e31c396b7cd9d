package buffer

import (
	"context"
	"time"
)

func (b *Buffer) takeTurn(ctx context.Context) (done func(), err error) {
	select {
	case b.turn <- struct{}{}:
		if err := ctx.Err(); err != nil {
			<-b.turn
			return nil, err
		}
		return func() { <-b.turn }, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// Read serves another process.
func (b *Buffer) Read(ctx context.Context) (*Text, error) {
	done, err := b.takeTurn(ctx)
	if err != nil {
		return nil, err
	}
	defer done()
	if err := b.catchUp(ctx, false); err != nil {
		return nil, err
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if !b.unsaved() {
		return nil, nil
	}
	return &Text{Data: b.text, Version: b.version, Modified: b.edited}, nil
}

// Apply serves another process.
func (b *Buffer) Apply(ctx context.Context, change Change) (bool, error) {
	done, err := b.takeTurn(ctx)
	if err != nil {
		return false, err
	}
	defer done()
	b.mu.Lock()
	text, current := b.text, b.unsaved() && b.version == change.Version
	b.mu.Unlock()
	if !current {
		return false, nil
	}
	applied, err := b.edit(text, change.Version, change.Edits)
	if applied {
		b.update(func() {
			b.memory.Changes = append(b.memory.Changes, change.Receipt)
			b.remember()
		})
	}
	return applied, err
}

// edit asks the editor to change one version of the text. It needs the turn, and waits for the answer however long
// that takes: an edit whose caller has given up can still land.
func (b *Buffer) edit(text []byte, number int, edits []Edit) (bool, error) {
	applied, err := b.Editor.Edit(text, number, edits)
	if err != nil {
		return false, err
	}

	// Either answer means that a newer version is on its way, which the next read should see.
	b.mu.Lock()
	arrived, changed := b.version != number, b.changed
	b.mu.Unlock()
	if !arrived {
		select {
		case <-changed:
		case <-time.After(250 * time.Millisecond):
		}
	}
	return applied, nil
}
