package setup

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// entry is a JSON object or a TOML table whose fields keep their order.
type entry []field

type field struct {
	name  string
	value any
}

func (e entry) MarshalJSON() ([]byte, error) {
	var fields []string
	for _, f := range e {
		fields = append(fields, compactJSON(f.name)+":"+compactJSON(f.value))
	}
	return []byte("{" + strings.Join(fields, ",") + "}"), nil
}

func compactJSON(value any) string {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // only strings and what was decoded get here
	return strings.TrimSpace(text.String())
}

// settings is a settings file under edit. Removing what was added gives back the same bytes.
type settings interface {
	// server gives the entry named ServerName under key, or nil.
	server(key string) map[string]any
	setServer(key string, fields entry) error
	removeServer(key string) error
	// text is nil where the file should not exist.
	text() []byte
}

// parseSettings takes nil for a file that does not exist.
func parseSettings(file string, text []byte) (settings, error) {
	if filepath.Ext(file) == ".toml" {
		return parseTOML(text)
	}
	return parseJSON(text)
}

// runsTicklist tells our entry, also one made by hand, from another server of the same name.
func runsTicklist(server map[string]any, l Launch) bool {
	text := compactJSON([]any{server["command"], server["args"]})
	return strings.Contains(strings.ToLower(text), "ticklist") || strings.Contains(text, compactJSON(l.Binary))
}

func (h Host) withServer(file string, text []byte, l Launch) ([]byte, error) {
	s, err := parseSettings(file, text)
	if err != nil {
		return nil, err
	}
	if old := s.server(h.serversKey); old != nil {
		if !runsTicklist(old, l) {
			return nil, fmt.Errorf("it has another server named %q; rename or remove that one first", ServerName)
		}
		return h.withUpdatedServer(s, old, l)
	}
	err = s.setServer(h.serversKey, h.entry(h.rooted(l)))
	return s.text(), err
}

// withUpdatedServer keeps what the user chose, such as --read-only or fewer tools. It
// follows a binary that has moved, takes flags that were given, and adds missing fields.
func (h Host) withUpdatedServer(s settings, old map[string]any, l Launch) ([]byte, error) {
	args, direct := argsOf(old, l)
	if !direct {
		return s.text(), nil
	}
	if len(l.Flags) > 0 {
		readOnly := slices.DeleteFunc(args, func(arg string) bool { return arg != "--read-only" })
		args = append(h.rooted(l).args("serve"), readOnly...)
	}
	var changed entry
	for _, f := range h.entry(l) {
		switch _, isList := f.value.([]string); {
		case f.name == "command" && isList:
			f.value = append([]string{l.Binary}, args...)
		case f.name == "args":
			f.value = args
		case f.name != "command" && old[f.name] != nil:
			continue
		}
		if compactJSON(f.value) != compactJSON(old[f.name]) {
			changed = append(changed, f)
		}
	}
	err := s.setServer(h.serversKey, changed)
	return s.text(), err
}

// argsOf gives an entry's arguments, unless it starts a wrapper such as ssh, which is the user's to keep up.
func argsOf(server map[string]any, l Launch) (args []string, direct bool) {
	var words []string
	for _, part := range []any{server["command"], server["args"]} {
		list, isList := part.([]any)
		if !isList && part != nil {
			list = []any{part}
		}
		for _, word := range list {
			words = append(words, fmt.Sprint(word))
		}
	}
	if len(words) == 0 || words[0] != l.Binary && !strings.HasPrefix(filepath.Base(words[0]), "ticklist") {
		return nil, false
	}
	return words[1:], true
}

// likeServer takes the flags from the server's entry, so that the hook looks at the same list.
func (h Host) likeServer(file string, text []byte, l Launch) Launch {
	if s, err := parseSettings(file, text); err == nil {
		if args, direct := argsOf(s.server(h.serversKey), l); direct {
			l.Flags = slices.DeleteFunc(args, func(arg string) bool { return arg == "serve" || arg == "--read-only" })
		}
	}
	return l
}

func (h Host) withoutServer(file string, text []byte, l Launch) ([]byte, error) {
	s, err := parseSettings(file, text)
	if err != nil || !runsTicklist(s.server(h.serversKey), l) {
		return text, err
	}
	err = s.removeServer(h.serversKey)
	return s.text(), err
}

// hookEnd ends the hook's command line, and marks it as ours. Its exit code keeps a missing
// or older ticklist from failing the host, or from holding the agent at every stop.
func (h Host) hookEnd() string { return " hook " + h.Name + " ; exit 0" }

// toolNames matches the tools as every host spells them, and the shells in which an agent may run the command line.
const toolNames = ".*(next|update|toggle|remove|undo)[-_]todo|Bash|PowerShell|bash|powershell|run_shell_command"

func (h Host) withHooks(_ string, text []byte, l Launch) ([]byte, error) {
	s, err := parseJSON(text)
	if err != nil {
		return nil, err
	}
	l.Binary = filepath.ToSlash(l.Binary)
	command := ShellLine(l.words(), QuotePOSIX) + h.hookEnd()
	for _, event := range []string{h.events.start, h.events.afterTool, h.events.stop} {
		group := entry{{"hooks", []entry{{{"type", "command"}, {"command", command}}}}}
		if event == h.events.afterTool {
			group = append(entry{{"matcher", toolNames}}, group...)
		}
		if path := s.findHook(event, h.hookEnd()); path != nil {
			err = s.set(append(path, "command"), command)
		} else {
			err = s.set([]string{"hooks", event, newElement}, group)
		}
		if err != nil {
			return nil, err
		}
	}
	return s.text(), nil
}

func (h Host) withoutHooks(_ string, text []byte, _ Launch) ([]byte, error) {
	s, err := parseJSON(text)
	if err != nil {
		return nil, err
	}
	for _, event := range []string{h.events.stop, h.events.afterTool, h.events.start} {
		for path := s.findHook(event, h.hookEnd()); path != nil; path = s.findHook(event, h.hookEnd()) {
			if siblings := path[:len(path)-1]; s.length(siblings) == 1 {
				path = siblings[:len(siblings)-1] // the group, with its matcher
			}
			s.remove(path)
		}
	}
	return s.text(), nil
}
