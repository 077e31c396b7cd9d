package mdtext

import "bytes"

const BOM = "\uFEFF"

func BOMLength(src []byte) int { return len(src) - len(bytes.TrimPrefix(src, []byte(BOM))) }

// BodyStart is the offset after the BOM and any YAML or TOML front matter.
func BodyStart(src []byte) int {
	start := BOMLength(src)
	first := LineEnd(src, start)
	fence := string(bytes.TrimRight(src[start:first], " \t\r\n"))
	if fence != "---" && fence != "+++" {
		return start
	}
	// After a blank line only a "key:" tells front matter from a horizontal rule.
	if content := SkipBlanks(src, first, 0); content > first && !StartsWithKey(src[content:LineEnd(src, content)]) {
		return start
	}
	for at := first; at < len(src); {
		end := LineEnd(src, at)
		if line := bytes.TrimRight(src[at:end], " \t\r\n"); string(line) == fence || string(line) == "..." {
			return end
		}
		at = end
	}
	return start
}

func StartsWithKey(line []byte) bool {
	key, _, found := bytes.Cut(line, []byte(":"))
	return found && len(key) > 0 && !bytes.ContainsAny(key, " #*")
}
