package merge

import (
	"bytes"
	"slices"

	"ticklist/server/internal/todo"
)

// mergeAboveFooter merges a footer apart from the rest. It is read as part of
// the last section, so it would seem to move when another section becomes the last.
func mergeAboveFooter(whole [3][]byte, markerSize int) (Result, bool) {
	var bodies [3][]byte
	var footers, lastTitles [3]string
	for s, data := range whole {
		bodies[s], footers[s], lastTitles[s] = cutFooter(data)
	}
	footer, ok := pick(footers[base], footers[ours], footers[theirs])
	sameLast := len(slices.Compact(lastTitles[:])) == 1
	if !ok || footers == [3]string{} || sameLast {
		return Result{}, false
	}
	for s, own := range footers {
		if own == "" && footers[base] != "" && bytes.Contains(whole[s], []byte(footers[base])) {
			return Result{}, false // something was added below it
		}
	}
	result, err := mergeLines(bodies, markerSize)
	result.Data = append(result.Data, footer...)
	_, readBack, _ := cutFooter(result.Data)
	return result, err == nil && (readBack == footer || result.Conflicts() > 0)
}

func cutFooter(data []byte) (body []byte, footer, lastTitle string) {
	doc, err := todo.Parse(data)
	if err != nil {
		return data, "", ""
	}
	if sections := doc.Sections(); len(sections) > 0 {
		lastTitle = sections[len(sections)-1].Title()
	}
	start := doc.FooterStart()
	return data[:start], string(data[start:]), lastTitle
}
