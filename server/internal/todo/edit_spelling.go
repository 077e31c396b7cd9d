package todo

import (
	"ticklist/server/internal/fields"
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

// respeller gives a function that writes another list's dates and priorities as this list does. It leaves those inside
// a sentence, as in "Sort priority:high first".
func (d *Doc) respeller() func(text string) string {
	kinds := []fields.Kind{fields.Priority, fields.Due}
	styles := map[fields.Kind]fields.Style{}
	for _, kind := range kinds {
		if style, seen := d.fieldStyle("", kind); seen {
			styles[kind] = style
		}
	}
	return func(text string) string {
		for _, kind := range kinds {
			own, has := fields.StyleOf(text, kind)
			style, seen := styles[kind]
			if words, _ := fields.Cut(text); has && seen && style != own && fields.Value(words, kind) == "" {
				text = fields.Add(fields.With(text, kind, ""), style.Spell(kind, fields.Value(text, kind)))
			}
		}
		return text
	}
}
