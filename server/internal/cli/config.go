package cli

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ticklist/shared"
)

const serverName = "to-do"

// launch is how a host starts the server, in the form that most hosts read.
type launch struct {
	Name    string   `json:"name,omitempty"`
	Type    string   `json:"type,omitempty"`
	Command string   `json:"command"`
	Args    []string `json:"args"`
	Tools   []string `json:"tools,omitempty"`
}

func hostNames() []string {
	return []string{"vscode", "copilot", "claude-code", "claude-desktop", "cursor", "codex", "gemini"}
}

func newConfigCommand(app *app) *cobra.Command {
	return &cobra.Command{
		Use:   "config HOST",
		Short: "Print the set-up for an MCP host",
		Long: "Print the set-up for an MCP host. No file is changed.\n\n" +
			"HOST is one of: " + strings.Join(hostNames(), ", ") + ".\n" +
			"--root, --file and --lists are passed on to the server.",
		Example:   "  ticklist config claude-code\n  ticklist --root ~/src/shop config claude-desktop",
		ValidArgs: hostNames(),
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 || !slices.Contains(hostNames(), args[0]) {
				return usageErrorf("name one host: %s", strings.Join(hostNames(), ", "))
			}
			return nil
		},
		RunE: func(_ *cobra.Command, args []string) error {
			server, err := app.launchFor(args[0])
			if err != nil {
				return err
			}
			setup := hostSetup(args[0], server)
			return app.out.result(setup, func() { printSetup(app.out, setup) })
		},
	}
}

func (a *app) launchFor(host string) (launch, error) {
	binary, err := binaryPath()
	if err != nil {
		return launch{}, err
	}
	ws, err := a.workspace()
	if err != nil {
		return launch{}, err
	}
	var roots []string
	switch {
	case len(a.roots) > 0, host == "claude-desktop": // it has no project folder of its own
		roots = ws.Roots()
	case host == "cursor":
		roots = []string{"${workspaceFolder}"}
	}
	file := a.file
	if file != "" && len(a.roots) == 0 { // it was meant from this folder, where the host may not start
		if file, err = filepath.Abs(file); err != nil {
			return launch{}, err
		}
	}
	var args []string
	for _, root := range roots {
		args = append(args, "--root", root)
	}
	if file != "" {
		args = append(args, "--file", file)
	}
	for _, glob := range a.lists {
		args = append(args, "--lists", glob)
	}
	return launch{Command: binary, Args: append(args, "serve")}, nil
}

func hostSetup(host string, server launch) shared.ConfigOutput {
	setup := shared.ConfigOutput{Host: host}
	add := func(command string) []string {
		return slices.Concat(strings.Fields(command), []string{serverName, "--", server.Command}, server.Args)
	}
	typed := server
	typed.Type = "stdio"
	switch host {
	case "vscode":
		setup.File, setup.Content = ".vscode/mcp.json", serversJSON("servers", typed)
		server.Name = serverName
		setup.Command = []string{"code", "--add-mcp", compactJSON(server)}
	case "copilot":
		typed.Tools = []string{"*"}
		setup.File, setup.Content = "~/.copilot/mcp-config.json", serversJSON("mcpServers", typed)
		setup.Command = add("copilot mcp add")
	case "claude-code":
		setup.File, setup.Content = ".mcp.json", serversJSON("mcpServers", typed)
		setup.Command = add("claude mcp add --transport stdio --scope user")
	case "claude-desktop":
		setup.File, setup.Content = claudeDesktopFile(), serversJSON("mcpServers", server)
	case "cursor":
		setup.File, setup.Content = ".cursor/mcp.json", serversJSON("mcpServers", typed)
	case "codex":
		// JSON's strings and arrays are TOML's too.
		setup.File = "~/.codex/config.toml"
		setup.Content = fmt.Sprintf("[mcp_servers.%s]\ncommand = %s\nargs = %s\n", serverName, compactJSON(server.Command), compactJSON(server.Args))
		setup.Command = add("codex mcp add")
	case "gemini":
		// Gemini CLI wants the program before any "--", and passes on flags that it does not know.
		setup.File, setup.Content = "~/.gemini/settings.json", serversJSON("mcpServers", server)
		setup.Command = append([]string{"gemini", "mcp", "add", "--scope", "user", serverName, server.Command}, server.Args...)
	}
	return setup
}

func claudeDesktopFile() string {
	const name = "claude_desktop_config.json"
	switch runtime.GOOS {
	case "darwin":
		return "~/Library/Application Support/Claude/" + name
	case "windows":
		return `%APPDATA%\Claude\` + name
	}
	return name
}

func serversJSON(key string, server launch) string {
	text, _ := json.MarshalIndent(map[string]map[string]launch{key: {serverName: server}}, "", "  ") // strings cannot fail
	return string(text) + "\n"
}

func compactJSON(value any) string {
	text, _ := json.Marshal(value) // strings cannot fail
	return string(text)
}

func printSetup(out *printer, setup shared.ConfigOutput) {
	lead := "Add"
	if setup.Command != nil {
		quote := quotePOSIX
		if runtime.GOOS == "windows" {
			quote = quoteWindows
		}
		var words []string
		for _, word := range setup.Command {
			words = append(words, quote(word))
		}
		out.lines("", "Run:\n\n"+strings.Join(words, " ")+"\n\n")
		lead = "Or add"
	}
	out.lines("", lead+" this to "+setup.File+":\n\n"+setup.Content)
}
