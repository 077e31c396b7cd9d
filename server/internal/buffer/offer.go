package buffer

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/aymanbagabas/go-udiff/lcs"

	"ticklist/server/internal/mdtext"
	"ticklist/server/internal/merge"
	"ticklist/shared"
)

// An Offer tells the person of changes that are not in their text. It is stored until they have answered it.
type Offer struct {
	// File is the list as the editor names it.
	File    string  `json:"file"`
	Message string  `json:"message"`
	Changes changes `json:"changes"`
	path    string
}

// A part is one dropped change, with its lines marked as in a diff.
type part struct{ summary, lines string }

func (b *Buffer) offer(cause string, parts []part, again changes) {
	offer := Offer{File: b.Link, Message: cause + ": " + summarize(parts), Changes: again}
	if b.Storage != "" {
		offer.path = filepath.Join(b.Storage, rand.Text()+offerSuffix)
		if err := keep(filepath.Join(b.Storage, shared.DroppedChanges), cause, parts); err != nil {
			log.Printf("the text of dropped changes was not kept: %v", err)
		}
		if err := writeJSON(offer.path, offer); err != nil {
			log.Printf("a restart will forget an offer: %v", err)
		}
	}
	go b.Editor.Offer(offer)
}

// offerMissed is for what the file has and the buffer could not take. A save would erase it.
func (b *Buffer) offerMissed(missed []merge.Miss) {
	if len(missed) > 0 {
		b.offer(b.Name+" changed on disk where you have unsaved edits. Your text was kept, without", partsOf(missed), changes{})
	}
}

func partsOf(missed []merge.Miss) []part {
	parts := make([]part, len(missed))
	for i, miss := range missed {
		parts[i] = part{"the removal of " + quote(miss.Was), marked("-", miss.Was) + marked("+", miss.Now)}
		if miss.Now != "" {
			parts[i].summary = quote(miss.Now)
		}
	}
	return parts
}

const offerSuffix = ".offer"

// Offers gives those that an earlier companion left unanswered.
func Offers(storage string) []Offer {
	entries, _ := os.ReadDir(storage)
	var offers []Offer
	for _, entry := range entries {
		offer := Offer{path: filepath.Join(storage, entry.Name())}
		if !strings.HasSuffix(offer.path, offerSuffix) {
			continue
		}
		if data, err := os.ReadFile(offer.path); err == nil && json.Unmarshal(data, &offer) == nil {
			offers = append(offers, offer)
		}
	}
	return offers
}

// Answered ends an offer. Its text stays in the file of dropped changes.
func (o Offer) Answered() { _ = os.Remove(o.path) }

// CanRedo is false for an offer that only tells.
func (o Offer) CanRedo() bool { return o.Changes.open() }

// Redone is a list with an offer's changes in it, and the edits that put them there.
type Redone struct {
	Text  []byte
	Edits []Edit
}

// Redo makes the changes again in a list, and sums up those that no longer fit.
func (o Offer) Redo(list []byte) (redone Redone, failed string) {
	text, missed := o.Changes.redo(plain(list))
	if len(missed) > 0 {
		failed = summarize(partsOf(missed))
	}
	if redone.Text = list; !bytes.Equal(text, plain(list)) {
		redone.Text = styledAs(list, text)
	}
	redone.Edits = difference(string(list), string(redone.Text), 0)
	return redone, failed
}

func summarize(parts []part) string {
	const shown = 5
	var some []string
	for _, p := range parts[:min(shown, len(parts))] {
		some = append(some, strings.TrimSuffix(p.summary, "."))
	}
	if len(parts) > shown {
		some = append(some, fmt.Sprintf("and %d more", len(parts)-shown))
	}
	return strings.Join(some, "; ") + "."
}

func quote(lines string) string {
	return `"` + mdtext.Excerpt(lines) + `"`
}

func changedLines(before, after string) string {
	was, now := slices.Collect(strings.Lines(before)), slices.Collect(strings.Lines(after))
	var lines strings.Builder
	for _, hunk := range lcs.DiffLines(was, now) {
		lines.WriteString(marked("-", strings.Join(was[hunk.Start:hunk.End], "")) + marked("+", strings.Join(now[hunk.ReplStart:hunk.ReplEnd], "")))
	}
	return lines.String()
}

func marked(sign, text string) string {
	var lines strings.Builder
	for line := range strings.Lines(text) {
		lines.WriteString(sign + strings.TrimSuffix(line, "\n") + "\n")
	}
	return lines.String()
}

// keeping orders the buffers of one editor, which share a file.
var keeping sync.Mutex

// keep puts dropped changes at the top of their file, and lets the oldest lines go.
func keep(path, cause string, parts []part) error {
	const earlierBytes = 1 << 20
	keeping.Lock()
	defer keeping.Unlock()
	text := fmt.Appendf(nil, "# %s %s\n", time.Now().Format(time.DateTime), cause)
	for _, p := range parts {
		text = fmt.Appendf(text, "@@ %s\n%s", p.summary, p.lines)
	}
	earlier, _ := os.ReadFile(path)
	if len(earlier) > earlierBytes {
		start, _ := lineAround(string(earlier), earlierBytes)
		earlier = earlier[:start]
	}
	return writeFile(path, append(append(text, '\n'), earlier...))
}
