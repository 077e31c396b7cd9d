package todo

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"ticklist/server/internal/fields"
)

var strokes = [][2]string{{"~~", "~~"}, {"~", "~"}, {"<del>", "</del>"}, {"<s>", "</s>"}, {"<strike>", "</strike>"}}

// looksClosed reports whether a task's text is struck through or, with no box to say otherwise, led by ✅.
func looksClosed(text string, boxed bool) bool {
	return !boxed && strings.HasPrefix(text, "✅") || len(unstruck(text)) < len(text)
}

// cutNumber splits a plan's number, with the space after it, from the rest of a text.
func cutNumber(text string) (number, rest string) {
	if fields.Number(text) == "" {
		return "", text
	}
	rest = strings.TrimLeftFunc(text[fields.WordEnd(text, 0):], unicode.IsSpace)
	return text[:len(text)-len(rest)], rest
}

// unstruck is a text without the stroke through it. One through a part of it stays.
func unstruck(text string) string {
	number, words := cutNumber(text)
	if words == "" || words[0] != '~' && words[0] != '<' {
		return text
	}
	for _, stroke := range strokes {
		rest, opened := strings.CutPrefix(words, stroke[0])
		if !opened {
			continue
		}
		struck, after, closed := strings.Cut(rest, stroke[1])
		// Words that go straight on ("~~Monday~~ Tuesday") are a correction; a remark is set off.
		remark := fields.Words(after)
		next, _ := utf8.DecodeRuneInString(remark)
		whole := struck != "" && struck == strings.TrimRight(struck, " ") &&
			(!unicode.IsLetter(next) || len(struck) >= len(remark) || strings.Contains(strings.ToLower(remark), "done"))
		// The stroke may run on over a wrapped line; a lone tilde is more likely a path or "about".
		if closed && whole || !closed && stroke[0] != "~" {
			return number + struck + after
		}
		break
	}
	return text
}

// struck puts a stroke through a text's words. Its number and last fields stay outside, where other tools read them.
func struck(text string) string {
	number, rest := cutNumber(text)
	if rest == "" {
		number, rest = "", text
	}
	words, _ := fields.Cut(rest)
	stroke := strokes[0]
	if strings.Contains(words, "~~") || strings.Trim(words, `~\`) != words {
		stroke = strokes[2]
	}
	return number + stroke[0] + words + stroke[1] + rest[len(words):]
}
