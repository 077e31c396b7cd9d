package merge

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// Miss is a change that was not carried over: some lines of base, and what
// theirs has for them. Was is empty for an addition, and Now for a removal.
type Miss struct{ Was, Now string }

// CatchUp brings into a text that someone is typing, ours, what changed from
// base to theirs. It cannot stop at a conflict, so there it keeps what was typed
// and reports the other change. A change that ours already has is left out.
func CatchUp(baseData, ourData, theirData []byte) (merged []byte, missed []Miss) {
	result, err := Lists(baseData, ourData, theirData, Options{Favor: Ours, typing: true})
	if err == nil {
		return result.Data, result.missed
	}
	was, now := slices.Collect(strings.Lines(string(baseData))), slices.Collect(strings.Lines(string(theirData)))
	for _, change := range lcs.DiffLines(was, now) {
		missed = append(missed, Miss{strings.Join(was[change.Start:change.End], ""), strings.Join(now[change.ReplStart:change.ReplEnd], "")})
	}
	return ourData, missed
}
