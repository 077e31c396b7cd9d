package cli

import (
	"bufio"
	"encoding/json"
	"reflect"
	"strings"
)

// printJSON prints a struct. Its lists are encoded one element at a time, as the whole can be ten times the file's size.
func (p *printer) printJSON(value any) error {
	const level = "  "
	whole := reflect.ValueOf(value)
	head := reflect.New(whole.Type()).Elem()
	head.Set(whole)
	var long []int
	for i := range whole.NumField() {
		if list := whole.Field(i); list.Kind() == reflect.Slice && list.Len() > 1 {
			head.Field(i).SetLen(1)
			long = append(long, i)
		}
	}
	rest, err := encodeJSON(head.Interface(), "", level)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(p.file)
	write := func(text string) {
		// JSON allows DEL, C1 and direction controls unescaped, but a terminal acts on them.
		out.WriteString(escape(text, func(r rune) bool { return r != '\n' && isControl(r) })) //nolint:errcheck // Flush reports it
	}
	for _, i := range long {
		name, _, _ := strings.Cut(whole.Type().Field(i).Tag.Get("json"), ",")
		start := strings.Index(rest, "\n"+level+`"`+name+`": [`)
		end := start + strings.Index(rest[start:], "\n"+level+"]")
		write(rest[:end])
		rest = rest[end:]
		for at, list := 1, whole.Field(i); at < list.Len(); at++ {
			element, err := encodeJSON(list.Index(at).Interface(), level+level, level)
			if err != nil {
				return err
			}
			write(",\n" + level + level + strings.TrimSuffix(element, "\n"))
		}
	}
	write(rest)
	return out.Flush()
}

func encodeJSON(value any, margin, level string) (string, error) {
	var encoded strings.Builder
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(margin, level)
	err := encoder.Encode(value)
	return encoded.String(), err
}
