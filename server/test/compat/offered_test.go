package compat

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"ticklist/server/test/harness"
)

// facts are statements, each of which a later version must leave true.
type facts []string

func (f *facts) add(format string, args ...any) { *f = append(*f, fmt.Sprintf(format, args...)) }

// offered lists the public names of the binary and of the extension's manifest.
func offered(t *testing.T, manifest string) []string {
	var f facts
	f.addCommands(t)
	f.addMCP(t)
	f.addRoutes(t)
	f.addExtension(t, manifest)
	slices.Sort(f)
	return f
}

var flagInHelp = regexp.MustCompile(`(?m)^ +(?:(-\w), )?(--[a-z-]+)( \S)?`)

func (f *facts) addCommands(t *testing.T) {
	dir := t.TempDir()
	output := func(args ...string) string { return harness.Run(t, harness.Command(dir, dir, args...)).Stdout }
	commands := [][]string{{}}
	for line := range strings.Lines(output("__complete", "")) {
		if name, _, ok := strings.Cut(line, "\t"); ok {
			commands = append(commands, []string{name})
		}
	}
	for _, command := range commands {
		for _, flag := range flagInHelp.FindAllStringSubmatch(output(append(command, "--help")...), -1) {
			for name := range strings.FieldsSeq(flag[1] + " " + flag[2]) {
				f.add("command %v has %s; takes a value: %v", command, name, flag[3] != "")
			}
		}
	}
}

type schema struct {
	Type       string
	Enum       []string
	Items      struct{ Type string }
	Default    any
	Required   []string
	Properties map[string]schema
}

func (f *facts) addMCP(t *testing.T) {
	var lists struct {
		Tools []struct {
			Name        string
			InputSchema schema
			Annotations struct{ ReadOnlyHint bool }
		}
		Prompts []struct {
			Name      string
			Arguments []struct {
				Name     string
				Required bool
			}
		}
		Resources         []struct{ URI string }
		ResourceTemplates []struct{ URITemplate string }
	}
	dir, _ := harness.Project(t, "- [ ] First\n")
	client := harness.Serve(t, dir)
	for _, method := range []string{"tools/list", "prompts/list", "resources/list", "resources/templates/list"} {
		reply, err := client.Request(method, harness.Args{})
		harness.Check(t, err)
		harness.Check(t, json.Unmarshal(reply, &lists))
	}
	for _, tool := range lists.Tools {
		f.add("tool %s only reads: %v", tool.Name, tool.Annotations.ReadOnlyHint)
		for name, argument := range tool.InputSchema.Properties {
			f.addValue(fmt.Sprintf("tool %s argument %s", tool.Name, name), argument)
			if !slices.Contains(tool.InputSchema.Required, name) {
				f.add("tool %s argument %s is optional", tool.Name, name)
			}
		}
	}
	for _, prompt := range lists.Prompts {
		f.add("prompt %s", prompt.Name)
		for _, argument := range prompt.Arguments {
			if f.add("prompt %s argument %s", prompt.Name, argument.Name); !argument.Required {
				f.add("prompt %s argument %s is optional", prompt.Name, argument.Name)
			}
		}
	}
	for _, resource := range lists.Resources {
		f.add("resource %s", strings.ReplaceAll(resource.URI, dir, "$PROJECT"))
	}
	for _, template := range lists.ResourceTemplates {
		f.add("resource %s", template.URITemplate)
	}
}

func (f *facts) addValue(name string, value schema) {
	f.add("%s has the type %s", name, strings.TrimSpace(value.Type+" "+value.Items.Type))
	for _, choice := range value.Enum {
		f.add("%s may be %s", name, choice)
	}
}

func (f *facts) addRoutes(t *testing.T) {
	dir, _ := harness.Project(t, "- [ ] First\n")
	server := harness.Command(dir, t.TempDir(), "serve", "--http", "127.0.0.1:0")
	server.Env = append(server.Env, "TICKLIST_TOKEN=right")
	stderr, err := server.StderrPipe()
	harness.Check(t, err)
	harness.Check(t, server.Start())
	defer func() { _, _ = server.Process.Kill(), server.Wait() }()
	line, err := bufio.NewReader(stderr).ReadString('\n')
	harness.Check(t, err)
	origin := regexp.MustCompile(`http://127\.0\.0\.1:\d+`).FindString(line)

	const call = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"list-todos"}}`
	for _, route := range []string{"POST /mcp", "POST /", "GET /mcp", "DELETE /mcp"} {
		for _, token := range []string{"right", "wrong"} {
			method, path, _ := strings.Cut(route, " ")
			request, err := http.NewRequest(method, origin+path, strings.NewReader(call))
			harness.Check(t, err)
			request.Header.Set("Authorization", "Bearer "+token)
			response, err := http.DefaultClient.Do(request)
			harness.Check(t, err)
			harness.Check(t, response.Body.Close())
			f.add("route %s with the %s token answers %d", route, token, response.StatusCode)
		}
	}
}

func (f *facts) addExtension(t *testing.T, path string) {
	var manifest struct {
		Publisher, Name string
		Contributes     struct {
			Commands      []struct{ Command string }
			Configuration schema
			Views         map[string][]struct{ ID string }
		}
	}
	harness.Check(t, json.Unmarshal([]byte(harness.Read(t, path)), &manifest))
	f.add("extension %s.%s", manifest.Publisher, manifest.Name)
	for _, command := range manifest.Contributes.Commands {
		f.add("extension command %s", command.Command)
	}
	for name, setting := range manifest.Contributes.Configuration.Properties {
		f.addValue("extension setting "+name, setting)
		f.add("extension setting %s defaults to %#v", name, setting.Default)
	}
	for _, views := range manifest.Contributes.Views {
		for _, view := range views {
			f.add("extension view %s", view.ID)
		}
	}
}
