// Package fields reads and writes what a task's text says about it: tags, owner, dates, priority, labels and
// dependencies. It works on one line of text, and knows no list.
package fields

import (
	"slices"
	"strings"
)

// Kind is what a field says. Word is any part of a text that is no field.
type Kind uint8

// The kinds of field. Those from Scheduled to Anchor, and those from DoneDate on, are only Obsidian's.
const (
	Word Kind = iota
	Tag
	Due
	Priority
	Scheduled
	Start
	Created
	Cancelled
	Anchor
	Owner
	Label
	Needs
	DoneDate
	Recurrence
	OnCompletion
	Dataview // "[created:: 2027-01-15]", with a key that no other kind has
)

// A definition says how one kind of field is spelled, and what it is to its task.
type definition struct {
	prefix   string // as in "due:" and "#"
	emoji    string // Obsidian Tasks' signs, of which the first is written
	dataview string // its key in brackets
	valid    func(value string) bool
	// bookkeeping comes and goes while a task keeps its id.
	bookkeeping bool
	// wordsToID says that ids are derived as if the field were ordinary words, which keeps them as released.
	wordsToID bool
	// last ranks the fields that end a line. A new field goes ahead of those that rank higher.
	last int
}

// Obsidian Tasks reads its signs back from the end of the line, and Obsidian wants a block id at the very end.
const (
	ownerLast = iota + 1
	emojiLast
	anchorLast
)

var table = [...]definition{
	Tag:       {prefix: "#"},
	Due:       {prefix: "due:", dataview: "due", emoji: "📅📆🗓", valid: isDate},
	Priority:  {prefix: "priority:", dataview: "priority", valid: isLabel},
	Scheduled: {emoji: "⏳", valid: isDate},
	Start:     {emoji: "🛫", dataview: "start", valid: isDate},
	Created:   {emoji: "➕", valid: isDate},
	Cancelled: {emoji: "❌", valid: isDate},
	Anchor:    {prefix: "^", last: anchorLast},
	Owner:     {prefix: "@", bookkeeping: true, last: ownerLast},
	Label:     {prefix: "id:", emoji: "🆔", valid: isLabel, bookkeeping: true},
	Needs:     {prefix: "needs:", emoji: "⛔", valid: isLabels, bookkeeping: true},
	DoneDate:  {emoji: "✅", valid: isDate, bookkeeping: true},

	Recurrence:   {emoji: "🔁", valid: isRule, wordsToID: true},
	OnCompletion: {emoji: "🏁", valid: isAction, wordsToID: true},
	Dataview:     {wordsToID: true},
}

// priorities are Obsidian Tasks' signs that stand without a value.
var priorities = map[rune]string{'🔺': "highest", '⏫': "high", '🔼': "medium", '🔽': "low", '⏬': "lowest"}

// dataviewKeys are those that Obsidian Tasks reads in its other spelling.
var dataviewKeys = []string{"due", "start", "scheduled", "created", "completion", "cancelled", "priority", "repeat", "onCompletion", "id", "dependsOn"}

func isLabel(value string) bool  { return IsName(value, ".") }
func isLabels(value string) bool { return IsName(value, ".,") }

func isRule(value string) bool   { return strings.HasPrefix(strings.ToLower(value), "every ") }
func isAction(value string) bool { return value == "keep" || value == "delete" }

func isDate(value string) bool {
	return isLabel(value) && '0' <= value[0] && value[0] <= '9' && strings.Count(value, "-") == 2
}

// kindWhere is the first kind whose definition passes a test, or Word.
func kindWhere(test func(*definition) bool) Kind {
	for kind := Tag; int(kind) < len(table); kind++ {
		if test(&table[kind]) {
			return kind
		}
	}
	return Word
}

// Style is a way to spell a field.
type Style uint8

// Plain is "due:2027-01-15", Obsidian "📅 2027-01-15", and Bracketed Dataview's "[due:: 2027-01-15]".
const (
	Plain Style = iota
	Obsidian
	Bracketed
)

// StyleOf is the spelling of a text's first field of one of the kinds, or with none given of any that has a choice.
func StyleOf(text string, kinds ...Kind) (style Style, found bool) {
	var buffer [Usual]Field
	for _, f := range Read(text, buffer[:0]) {
		if slices.Contains(kinds, f.Kind) || len(kinds) == 0 && !slices.Contains([]Kind{Word, Tag, Owner, Anchor}, f.Kind) && f.Start > 0 {
			return f.style(text), true
		}
	}
	return Plain, false
}

func (f Field) style(text string) Style {
	switch {
	case startsWithEmoji(text[f.Start:]):
		return Obsidian
	case text[f.Start] == '[' || text[f.Start] == '(':
		return Bracketed
	}
	return Plain
}

// Spell writes a field. A value that the style has no spelling for gets the other's.
func (s Style) Spell(kind Kind, value string) string {
	if key := table[kind].dataview; s == Bracketed && key != "" {
		return "[" + key + ":: " + value + "]"
	}
	for sign, priority := range priorities {
		if s == Obsidian && kind == Priority && priority == value {
			return string(sign)
		}
	}
	if signs := []rune(table[kind].emoji); len(signs) > 0 && (s == Obsidian || table[kind].prefix == "") {
		return string(signs[0]) + " " + value
	}
	return table[kind].prefix + value
}
