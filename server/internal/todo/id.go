package todo

import (
	"hash/fnv"
	"math/bits"
	"slices"
	"strconv"
	"strings"
	"sync"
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
	if leadingLabel(text) != "" {
		flags = hasLabel
	}
	if mayHoldBookkeeping(text) {
		var buffer [usualFields]field
		fields := readFields(text, buffer[:0])
		for _, f := range fields {
			if f.kind == labelField {
				flags |= hasLabel
			}
			if f.kind == needsField {
				flags |= hasNeeds
			}
		}
		if slices.ContainsFunc(fields, field.isBookkeeping) {
			text = title(text)
		}
	}
	var buffer [256]byte
	return uint32(hash(appendFolded(buffer[:0], text)) % idSpace), flags
}

func mayHoldBookkeeping(text string) bool {
	// The last two are the first bytes of the emoji.
	return strings.IndexByte(text, '@') >= 0 || strings.IndexByte(text, ':') >= 0 || strings.IndexByte(text, 0xe2) >= 0 || strings.IndexByte(text, 0xf0) >= 0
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

// twinIndex finds tasks that share a key. Every write needs one for its reply,
// so it is a flat table: a map takes five times as long to fill.
type twinIndex struct {
	first   []int32 // by slot: one more than the index of the first task with a key
	next    []int32 // by task: its next twin, or 0
	hasTwin []bool

	mutex  sync.Mutex
	groups map[uint32]*twinGroup
}

type twinGroup struct {
	tasks           []Task
	suffixes        []uint64
	byPlace, byNote []uint64 // what they would be without notes, and by notes alone (0 for none)
	length          int
}

func (d *Doc) twinIndex() *twinIndex {
	return d.twins.get(func() *twinIndex {
		n := len(d.items)
		index := &twinIndex{first: make([]int32, 2<<bits.Len(uint(n))), next: make([]int32, n), hasTwin: make([]bool, n), groups: map[uint32]*twinGroup{}}
		for i := n - 1; i >= 0; i-- {
			slot := index.slot(d, d.items[i].key)
			if twin := *slot - 1; twin >= 0 {
				index.next[i], index.hasTwin[i], index.hasTwin[twin] = twin, true, true
			}
			*slot = int32(i + 1)
		}
		return index
	})
}

func (x *twinIndex) slot(d *Doc, key uint32) *int32 {
	for at := int(key); ; at++ {
		if slot := &x.first[at&(len(x.first)-1)]; *slot == 0 || d.items[*slot-1].key == key {
			return slot
		}
	}
}

func (x *twinIndex) group(d *Doc, key uint32) *twinGroup {
	x.mutex.Lock()
	defer x.mutex.Unlock()
	if group := x.groups[key]; group != nil {
		return group
	}
	var tasks []Task
	for i := *x.slot(d, key) - 1; i >= 0; i = x.next[i] {
		if tasks = append(tasks, d.Task(int(i))); x.next[i] == 0 {
			break
		}
	}
	x.groups[key] = newTwinGroup(tasks)
	return x.groups[key]
}

// newTwinGroup tells twins apart by their surroundings. Twins in one place go by the first line of their notes, which
// follows them when they swap. Else they are numbered "2 of 3", so that when one goes, the old ids fit none of the rest.
func newTwinGroup(tasks []Task) *twinGroup {
	n := len(tasks)
	group := &twinGroup{tasks, make([]uint64, n), make([]uint64, n), make([]uint64, n), suffixStep}
	total, seen := map[uint64]int{}, map[uint64]int{}
	for i, t := range tasks {
		group.byPlace[i] = t.surroundings()
		total[group.byPlace[i]]++
		if note, _, _ := strings.Cut(t.Notes(), "\n"); note != "" {
			group.byNote[i] = hash([]byte(spell(group.byPlace[i], maxSuffix) + note))
			total[group.byNote[i]]++
		}
	}
	unnoted, seenUnnoted := map[uint64]int{}, map[uint64]int{}
	for i, place := range group.byPlace {
		if total[group.byNote[i]] != 1 {
			unnoted[place]++
		}
	}
	for i, place := range group.byPlace {
		seen[place]++
		switch {
		case total[place] == 1:
			group.suffixes[i] = place
			continue
		case total[group.byNote[i]] == 1:
			group.suffixes[i] = group.byNote[i]
		default:
			seenUnnoted[place]++
			group.suffixes[i] = numbered(seenUnnoted[place], unnoted[place], total[place], place)
		}
		group.byPlace[i] = numbered(seen[place], total[place], total[place], place)
	}
	if len(tasks) > fewTwins {
		group.length += suffixStep
	}
	for group.length < maxSuffix && !group.distinct() {
		group.length += suffixStep
	}
	return group
}

// numbered stands for the nth of some alike twins, among all that are in a place.
func numbered(nth, alike, all int, place uint64) uint64 {
	name := strconv.Itoa(nth) + " of " + strconv.Itoa(alike) + " in " + spell(place, maxSuffix)
	if alike < all {
		name += " with others"
	}
	return hash([]byte(name))
}

func (g *twinGroup) distinct() bool {
	space := uint64(1)
	for range g.length {
		space *= uint64(len(idAlphabet))
	}
	spelled := make(map[uint64]bool, len(g.suffixes))
	for _, suffix := range g.suffixes {
		spelled[suffix%space] = true
	}
	return len(spelled) == len(g.suffixes)
}

// surroundings stands for the task's key with those of its parents and the titles of its sections.
func (t Task) surroundings() uint64 {
	var buffer [256]byte
	place := buffer[:0]
	for outer, ok := t, true; ok; outer, ok = outer.Parent() {
		place = append(strconv.AppendUint(place, uint64(outer.item().key), 36), '\n')
	}
	for section, ok := t.Section(); ok; section, ok = section.Parent() {
		span := section.Span()
		place = append(append(place, t.doc.src[span.Text:span.TextEnd]...), '\n')
	}
	return hash(place)
}
