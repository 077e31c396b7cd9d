package todo

import (
	"slices"
	"strings"

	"ticklist/server/internal/fields"
	"ticklist/server/internal/mdtext"
)

// fieldStyle is how a new field of a kind is spelled in a text: like the text's own, or else like the list's first.
// Fields of that kind count before others, and so a list that Obsidian Tasks reads stays readable by it.
func (d *Doc) fieldStyle(text string, kinds ...fields.Kind) (style fields.Style, seen bool) {
	for _, kinds := range [][]fields.Kind{kinds, nil} {
		if style, seen = fields.StyleOf(text, kinds...); seen {
			return style, true
		}
	}
	var other fields.Style
	for t := range d.Tasks() {
		if !fields.MayHoldBookkeeping(t.text()) {
			continue
		}
		if style, ok := fields.StyleOf(t.text(), kinds...); ok {
			return style, true
		}
		if !seen {
			other, seen = fields.StyleOf(t.text())
		}
	}
	return other, seen
}

// speller writes dates and priorities as a task's old text does, or else its list. It looks through the list once.
type speller struct {
	doc    *Doc
	old    string
	styles map[fields.Kind][]fields.Style // none where nothing shows how
}

func (d *Doc) speller(old string) speller { return speller{d, old, map[fields.Kind][]fields.Style{}} }

// typed gives a name as it is to be written. The tools teach "due:" and "priority:" whatever the list, and an agent
// may not know what day it is.
func (s speller) typed(name string) string {
	words, _ := fields.Cut(name)
	if at := strings.LastIndex(words, " due:"); at > 0 {
		if date, err := s.doc.readDay(mdtext.Fold(words[at+len(" due:"):])); err == nil {
			name = words[:at] + " due:" + date + name[len(words):]
		}
	}
	return s.respelled(name, fields.Plain)
}

// moved gives the text of another list's task as it is to be written.
func (s speller) moved(text string) string {
	return s.respelled(text, fields.Plain, fields.Obsidian, fields.Bracketed)
}

// respelled changes the fields that have one of some styles, but none inside a sentence: "Sort priority:high first".
func (s speller) respelled(text string, from ...fields.Style) string {
	for _, kind := range []fields.Kind{fields.Priority, fields.Due} {
		own, has := fields.StyleOf(text, kind)
		if words, _ := fields.Cut(text); !has || !slices.Contains(from, own) || fields.Value(words, kind) != "" {
			continue
		}
		if style := s.styleFor(kind, own); style != own {
			text = fields.Add(fields.With(text, kind, ""), style.Spell(kind, fields.Value(text, kind)))
		}
	}
	return text
}

func (s speller) styleFor(kind fields.Kind, own fields.Style) fields.Style {
	shown, known := s.styles[kind]
	if !known {
		if style, seen := s.doc.fieldStyle(s.old, kind); seen {
			shown = []fields.Style{style}
		}
		s.styles[kind] = shown
	}
	if len(shown) == 0 {
		return own
	}
	return shown[0]
}
