package todo

import (
	"hash/fnv"
	"slices"
	"strings"

	"ticklist/server/internal/fields"
	"ticklist/server/internal/mdtext"
)

// An id has no vowels, so it spells no word and no word is taken for an id.
// It is idLength letters from the task's title. Twins, which share those, get
// more letters from their place in the list.
const (
	idAlphabet = "bcdfghjkmnpqrstvwxz"
	idLength   = 7
	idSpace    = 19 * 19 * 19 * 19 * 19 * 19 * 19

	suffixStep = 4
	maxSuffix  = 3 * suffixStep
	// With more twins than this, a stale short suffix could well fit one of them.
	fewTwins = 16
)

// digest gives the number behind a text's id, and what kinds of field it holds.
func digest(text string) (uint32, itemFlags) {
	var flags itemFlags
	if fields.Number(unstruck(text)) != "" {
		flags = hasLabel
	}
	if fields.MayHoldBookkeeping(text) {
		var buffer [fields.Usual]fields.Field
		found := fields.Read(text, buffer[:0])
		for _, f := range found {
			switch f.Kind {
			case fields.Label:
				flags |= hasLabel
			case fields.Needs:
				flags |= hasNeeds
			case fields.Due, fields.Start, fields.Scheduled:
				flags |= hasDate
			default:
			}
		}
		text = fields.ForID(text, found)
	}
	var buffer [256]byte
	return uint32(hash(mdtext.AppendFolded(buffer[:0], text)) % idSpace), flags
}

func hash(data []byte) uint64 {
	h := fnv.New64a()
	_, _ = h.Write(data)
	return h.Sum64()
}

func spell(number uint64, length int) string {
	letters := make([]byte, length)
	for i := range letters {
		letters[i] = idAlphabet[number%uint64(len(idAlphabet))]
		number /= uint64(len(idAlphabet))
	}
	return string(letters)
}

// readID splits an id into the key that it spells and a twin's suffix.
func readID(id string) (key uint32, suffix string, ok bool) {
	extra := len(id) - idLength
	if extra < 0 || extra > maxSuffix || extra%suffixStep != 0 || strings.Trim(id, idAlphabet) != "" {
		return 0, "", false
	}
	for i := idLength - 1; i >= 0; i-- {
		key = key*uint32(len(idAlphabet)) + uint32(strings.IndexByte(idAlphabet, id[i]))
	}
	return key, id[idLength:], true
}

// ID names the task. It is derived from the file and never written to it.
func (t Task) ID() string {
	id := spell(uint64(t.item().key), idLength)
	index := t.doc.twinIndex()
	if !index.hasTwin[t.index] {
		return id
	}
	group := index.group(t.doc, t.item().key)
	at, _ := slices.BinarySearchFunc(group.tasks, t.index, func(twin Task, index int) int { return twin.index - index })
	return id + spell(group.suffixes[at], group.length)
}

// ByID gives the task that an id names, without trying it as any other kind of keyword.
func (d *Doc) ByID(id string) (Task, bool) {
	if key, suffix, ok := readID(id); ok {
		if found := d.withID(key, suffix); len(found) == 1 {
			return found[0], true
		}
	}
	return Task{}, false
}

// withID gives the tasks that an id fits. A twin's id goes on fitting it after its twins have gone.
func (d *Doc) withID(key uint32, suffix string) []Task {
	if found := d.withPresentID(key, suffix); len(found) > 0 {
		return found
	}
	return d.withFormerID(key, suffix)
}

func (d *Doc) withPresentID(key uint32, suffix string) []Task {
	if suffix == "" {
		return d.withKey(key)
	}
	group := d.twinIndex().group(d, key)
	if len(suffix) <= suffixStep && len(group.tasks) > fewTwins {
		return nil
	}
	var found []Task
	// The last two are what a twin's id was before any got a note, and before the others left.
	for _, suffixes := range [][]uint64{group.suffixes, group.byPlace, group.byNote} {
		for i, t := range group.tasks {
			if suffixes[i] != 0 && spell(suffixes[i], len(suffix)) == suffix {
				found = append(found, t)
			}
		}
		if len(found) > 0 {
			break
		}
	}
	return found
}

func (d *Doc) withKey(key uint32) []Task {
	var found []Task
	for i := range d.items {
		if d.items[i].key == key {
			found = append(found, d.Task(i))
		}
	}
	return found
}
