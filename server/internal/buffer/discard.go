package buffer

// Discard ends a closed buffer.
func (b *Buffer) Discard() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.offerDiscarded()
	b.forget()
}

// offerDiscarded is for a buffer that stopped being unsaved without a save. The changes made through it were
// acknowledged, so they do not go without the person's say. It needs mu.
func (b *Buffer) offerDiscarded() {
	if changes := b.memory.Changes; len(changes) > 0 {
		b.memory.Changes = nil
		b.remember()
		go b.Editor.Offer(changes)
	}
}
