package setup

import "strings"

const shellSafe = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./:"

// ShellLine joins words into a command line.
func ShellLine(words []string, quote func(string) string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = quote(word)
	}
	return strings.Join(quoted, " ")
}

// QuotePOSIX quotes a word for sh.
func QuotePOSIX(word string) string {
	if strings.Trim(word, shellSafe) == "" {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

// QuoteWindows quotes a word for the Command Prompt.
func QuoteWindows(word string) string {
	if strings.Trim(word, shellSafe+`\`) == "" {
		return word
	}
	return `"` + strings.ReplaceAll(word, `"`, `\"`) + `"`
}
