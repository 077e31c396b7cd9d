package todo

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A field is a word of a task's text, or an Obsidian Tasks emoji with its value.
type field struct {
	start, end int
	kind       fieldKind
	value      string
}

type fieldKind uint8

const (
	wordField fieldKind = iota
	tagField
	dueField
	priorityField
	dateField   // any other Obsidian Tasks date
	anchorField // an Obsidian block id, which must end the line

	// Bookkeeping: these come and go while a task stays the same task.
	ownerField
	labelField
	needsField
	doneDateField
)

func (f field) isBookkeeping() bool { return f.kind >= ownerField }

// readFields splits a text into fields, which it appends to into.
func readFields(text string, into []field) []field {
	for at := skipSpace(text, 0); at < len(text); {
		f := readField(text, at)
		into = append(into, f)
		at = skipSpace(text, f.end)
	}
	// A name is an owner only where no ordinary word follows it.
	trailing := true
	for i := len(into) - 1; i >= 0; i-- {
		trailing = trailing && into[i].kind != wordField
		if into[i].kind == ownerField && !trailing {
			into[i].kind = wordField
		}
	}
	return into
}

func skipSpace(text string, at int) int {
	for at < len(text) {
		switch {
		case isSpace(text[at]):
			at++
		case strings.HasPrefix(text[at:], "\u00a0"):
			at += len("\u00a0")
		default:
			return at
		}
	}
	return at
}

// wordEnd is the end of the word at an offset. A code span is part of one word.
func wordEnd(text string, at int) int {
	for at < len(text) && !isSpace(text[at]) && !strings.HasPrefix(text[at:], "\u00a0") {
		if text[at] != '`' {
			at++
			continue
		}
		ticks := text[at : len(text)-len(strings.TrimLeft(text[at:], "`"))]
		at += len(ticks)
		if closing := strings.Index(text[at:], ticks); closing >= 0 {
			at += closing + len(ticks)
		}
	}
	return at
}

func readField(text string, at int) field {
	f := field{start: at, end: wordEnd(text, at)}
	word := text[at:f.end]
	switch first := word[0]; {
	case first == '#':
		if tag := strings.TrimRight(word[1:], ".,;:!?)"); isName(tag, "/") && strings.IndexFunc(tag, unicode.IsLetter) >= 0 {
			f.kind, f.value = tagField, tag
		}
	case first == '@' && isOwnerName(word[1:]):
		f.kind, f.value = ownerField, word[1:]
	case first == '^' && f.end == len(text) && isName(word[1:], ""):
		f.kind = anchorField
	case first >= utf8.RuneSelf:
		return readEmojiField(text, f)
	default:
		if key, value, found := strings.Cut(word, ":"); found {
			return f.withValue(keyKind(key), value)
		}
	}
	return f
}

func keyKind(key string) fieldKind {
	switch strings.ToLower(key) {
	case "due":
		return dueField
	case "priority":
		return priorityField
	case "id":
		return labelField
	case "needs":
		return needsField
	}
	return wordField
}

// withValue makes f a field of a kind, if the value suits that kind.
func (f field) withValue(kind fieldKind, value string) field {
	value = strings.TrimRight(value, ".,;")
	punctuation := "."
	if kind == needsField {
		punctuation = ".,"
	}
	isDate := kind == dueField || kind == dateField || kind == doneDateField
	if kind != wordField && isName(value, punctuation) && (!isDate || isDigit(value[0]) && strings.Count(value, "-") == 2) {
		f.kind, f.value = kind, value
	}
	return f
}

func readEmojiField(text string, f field) field {
	emoji, size := utf8.DecodeRuneInString(text[f.start:])
	rest := strings.TrimPrefix(text[f.start+size:f.end], "\ufe0f")
	var kind fieldKind
	switch emoji {
	case '🔺', '⏫', '🔼', '🔽', '⏬':
		if rest == "" {
			f.kind, f.value = priorityField, map[rune]string{'🔺': "highest", '⏫': "high", '🔼': "medium", '🔽': "low", '⏬': "lowest"}[emoji]
		}
		return f
	case '📅', '📆', '🗓':
		kind = dueField
	case '⏳', '🛫', '➕', '❌':
		kind = dateField
	case '✅':
		kind = doneDateField
	case '🆔':
		kind = labelField
	case '⛔':
		kind = needsField
	default:
		return f
	}
	whole := f
	if rest == "" {
		value := skipSpace(text, f.end)
		whole.end = wordEnd(text, value)
		rest = text[value:whole.end]
	}
	// In "⛔ blocked by legal" the emoji is decoration: a field is followed only by other fields.
	next, _ := utf8.DecodeRuneInString(text[skipSpace(text, whole.end):])
	decorates := kind == needsField && (f.start == 0 || unicode.IsLetter(next) && !startsWithField(text, whole.end))
	if whole = whole.withValue(kind, rest); whole.kind == wordField || decorates {
		return f
	}
	return whole
}

func startsWithField(text string, at int) bool {
	at = skipSpace(text, at)
	key, _, found := strings.Cut(text[at:wordEnd(text, at)], ":")
	return found && keyKind(key) != wordField
}

// isName reports whether text is letters, digits, "-", "_" and the given punctuation.
func isName(text, punctuation string) bool {
	return text != "" && strings.IndexFunc(text, func(r rune) bool {
		return isOrnament(r) && !unicode.IsMark(r) && r != '-' && r != '_' && !strings.ContainsRune(punctuation, r)
	}) < 0
}

func isOwnerName(name string) bool { return isName(name, ".") && !strings.HasSuffix(name, ".") }

// leadingLabel is the spec-kit or Kiro label, such as T012 or 2.1, that starts a text.
func leadingLabel(text string) string {
	if text == "" || !isDigit(text[0]) && strings.IndexByte("T*[", text[0]) < 0 {
		return ""
	}
	word := strings.Trim(text[:wordEnd(text, 0)], "*[]:")
	label := strings.TrimSuffix(word, ".")
	if number, found := strings.CutPrefix(label, "T"); found && number != "" && isDigit(number[0]) && len(strings.TrimLeft(number, "0123456789")) <= 1 {
		return label
	}
	if label != "" && isDigit(label[0]) && strings.Contains(word, ".") && strings.Trim(label, "0123456789.") == "" {
		return label
	}
	return ""
}
