package merge

import (
	"bytes"
	"slices"

	"ticklist/server/internal/todo"
)

// mergeAboveFooter merges a footer apart from the rest. It is read as part of
// the last section, so it would seem to move when another section becomes the last.
func mergeAboveFooter(whole [3]*todo.Doc, options Options) (Result, bool) {
	var bodies [3][]byte
	var footers, lastTitles [3]string
	for s, doc := range whole {
		bodies[s], footers[s] = cutFooter(doc)
		if sections := doc.Sections(); len(sections) > 0 {
			lastTitles[s] = sections[len(sections)-1].Title()
		}
	}
	footer, ok := pick(footers[base], footers[ours], footers[theirs])
	sameLast := len(slices.Compact(lastTitles[:])) == 1
	if !ok || footers == [3]string{} || sameLast {
		return Result{}, false
	}
	for s, own := range footers {
		if own == "" && footers[base] != "" && bytes.Contains(whole[s].Source(), []byte(footers[base])) {
			return Result{}, false // something was added below it
		}
	}
	docs, err := options.parseAll(bodies)
	if err != nil {
		return Result{}, false
	}
	result, err := mergeLines(docs, options)
	result.Data = append(result.Data, footer...)
	return result, err == nil && (result.Conflicts() > 0 || footerOf(result.Data) == footer)
}

func cutFooter(doc *todo.Doc) (body []byte, footer string) {
	start := doc.FooterStart()
	return doc.Source()[:start], string(doc.Source()[start:])
}

func footerOf(data []byte) string {
	doc, err := todo.Parse(data)
	if err != nil {
		return ""
	}
	_, footer := cutFooter(doc)
	return footer
}
