// Package hook speaks the hosts' hook protocols: an event comes in, and at most
// one answer goes out. It must never write a list, nor know any Markdown.
package hook

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"ticklist/server/internal/checkout"
	"ticklist/server/internal/service"
	"ticklist/server/internal/tools"
	"ticklist/server/internal/workspace"
)

// Event is what a host sends. The hosts agree on these fields, and add others.
type Event struct {
	Name    string `json:"hook_event_name"`
	Session string `json:"session_id"`
	// Agent is set for a subagent, which shares its parent's session.
	Agent  string `json:"agent_id"`
	Folder string `json:"cwd"`
	// HeldBack is set where a hook has already kept the agent from stopping.
	HeldBack bool `json:"stop_hook_active"`

	Tool      string `json:"tool_name"`
	Arguments any    `json:"tool_input"`
	Response  any    `json:"tool_response"`
	Result    any    `json:"tool_result"` // Copilot CLI's name for Response
}

// Answer is a host's output for a hook.
type Answer struct {
	Context  string `json:"additionalContext,omitempty"`
	Decision string `json:"decision,omitempty"`
	Reason   string `json:"reason,omitempty"`

	Event  string  `json:"hookEventName,omitempty"`
	Nested *Answer `json:"hookSpecificOutput,omitempty"`
}

// Respond returns nil where there is nothing to say.
func Respond(ctx context.Context, svc *service.Service, host string, event Event) (*Answer, error) {
	// Copilot CLI reads a start's answer only at the top, VS Code reads every answer only
	// nested, and each runs the other's hooks. Codex refuses a field that it does not expect.
	bothForms := host == "copilot" || host == "vscode"
	conversation := event.Session + " " + event.Agent
	switch event.Name {
	case "SessionStart":
		brief, err := briefFor(ctx, svc, conversation, event.Folder)
		if brief == "" {
			return nil, err
		}
		answer := &Answer{Nested: &Answer{Event: event.Name, Context: brief}}
		if bothForms {
			answer.Context = brief
		}
		return answer, nil
	case "PostToolUse", "AfterTool":
		if progress, ours := event.progress(svc.Workspace()); ours && event.Session != "" {
			return nil, svc.TrackClaims(ctx, conversation, progress)
		}
	case "Stop", "AfterAgent":
		if event.HeldBack {
			return nil, nil
		}
		held := svc.Remind(ctx, conversation)
		if len(held) == 0 {
			return nil, nil
		}
		list, _ := svc.Default("") // without a default, every task is shown with its file
		answer := &Answer{Decision: "block", Reason: tools.Reminder(held, list.Link)}
		if bothForms {
			answer.Nested = &Answer{Event: event.Name, Decision: answer.Decision, Reason: answer.Reason}
		}
		return answer, nil
	}
	return nil, nil
}

// progress reads the reply, since only the host knows for certain which conversation made a call.
func (e Event) progress(ws *workspace.Workspace) (progress service.Progress, ours bool) {
	arguments, _ := e.Arguments.(map[string]any)
	reply := textIn([]any{e.Response, e.Result})
	command, inShell := arguments["command"].(string)
	if !inShell {
		return tools.ProgressIn(e.Tool, arguments, reply)
	}
	if progress, ours = progressInShell(command, e.Folder, reply); progress.Claimed && progress.File == "" {
		progress.File = otherWorktree(ws, e.Folder)
	}
	return progress, ours
}

func briefFor(ctx context.Context, svc *service.Service, conversation, folder string) (string, error) {
	picture := tools.Picture{Own: svc.Holds(ctx, conversation), Worktree: otherWorktree(svc.Workspace(), folder)}
	list, err := svc.Default(picture.Worktree)
	if err != nil {
		undecided, err := svc.Read(ctx, picture.Worktree)
		picture.Plans = undecided.Choices
		return tools.Brief(picture), err
	}
	picture.List = list.Link
	if picture.Status, err = svc.Status(ctx, picture.Worktree); err != nil {
		return "", err
	}
	return tools.Brief(picture), nil
}

// otherWorktree gives the place in folder's worktree that stands for the server's folder, if the two are in different worktrees.
func otherWorktree(ws *workspace.Workspace, folder string) string {
	root, _ := filepath.EvalSymlinks(ws.Roots()[0])
	folder, _ = filepath.EvalSymlinks(folder)
	served, inGit := checkout.RepositoryOf(root)
	used, alsoInGit := checkout.RepositoryOf(folder)
	if !inGit || !alsoInGit || served.Common != used.Common || served.Checkouts[0].Top == used.Checkouts[0].Top {
		return ""
	}
	below, _ := filepath.Rel(served.Checkouts[0].Top, root)
	return filepath.Join(used.Checkouts[0].Top, below)
}

// textIn gathers the strings of a reply, which each host wraps in its own way.
func textIn(value any) string {
	var texts []string
	switch value := value.(type) {
	case string:
		return value
	case []any:
		for _, part := range value {
			texts = append(texts, textIn(part))
		}
	case map[string]any:
		for _, part := range value {
			texts = append(texts, textIn(part))
		}
	}
	slices.Sort(texts)
	return strings.Join(slices.Compact(texts), "\n")
}
