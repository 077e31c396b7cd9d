package lsp

import (
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"ticklist/server/internal/mdtext"
	"ticklist/server/internal/workspace"
)

const longestHover = 2000

// hover gives a task as Markdown. Its facts come before its notes, which may leave a fence open.
func hover(list workspace.List, text, facts, notes string) string {
	return strings.TrimSpace(rendered(list, mdtext.EscapeLine(text)) + "\n\n" + mdtext.EscapeInline(facts) + "\n\n" + rendered(list, notes))
}

// With a zero-width space, an image is a link that loads nothing, and a tag such as that of Vec<T> is text.
// The lines of a note stay lines.
var harmless = strings.NewReplacer("![", "!\u200b[", "<http://", "<http://", "<https://", "<https://", "<", "<\u200b", "\n", "  \n")

// rendered gives every link a destination that works from a hover, or none.
func rendered(list workspace.List, markdown string) string {
	markdown = harmless.Replace(mdtext.Shorten(markdown, longestHover))
	for _, link := range slices.Backward(mdtext.Links(markdown)) {
		link.Destination, link.Title = unharmed(link.Destination), unharmed(link.Title)
		markdown = markdown[:link.Start] + "<" + destinationOf(list, link) + ">" + markdown[link.End:]
	}
	return markdown
}

func unharmed(text string) string { return strings.ReplaceAll(text, "\u200b", "") }

func destinationOf(list workspace.List, link mdtext.Link) string {
	if code := codeLink(list, link); code != nil {
		return goToCode(*code)
	}
	to, err := url.Parse(link.Destination)
	if err != nil {
		return ""
	}
	if slices.Contains([]string{"http", "https", "mailto"}, to.Scheme) {
		return strings.NewReplacer("<", "%3C", ">", "%3E", `\`, "%5C").Replace(to.String())
	}
	if file, isFile := fileOf(list, to); isFile {
		return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(file), "/")}).String()
	}
	return ""
}

// fileOf reads a link as code hosts do: from the list's folder, or with a leading slash from the project's.
func fileOf(list workspace.List, to *url.URL) (string, bool) {
	switch {
	case to.Host != "": // on Windows, opening it would reach out to that machine
		return "", false
	case to.Scheme != "":
		return pathOf(to.String())
	case to.Path == "":
		return list.Link, true
	case strings.HasPrefix(to.Path, "/"):
		return filepath.Join(list.Root, to.Path), true
	}
	return filepath.Join(filepath.Dir(list.Link), to.Path), true
}
