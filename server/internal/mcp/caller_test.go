package mcp

import (
	"strings"
	"testing"
	"testing/synctest"
)

func TestACallerIsAConversationWhereTheHostSaysWhich(t *testing.T) {
	t.Setenv("CLAUDE_CODE_SESSION_ID", "claude")
	t.Setenv("COPILOT_AGENT_SESSION_ID", "copilot")
	who := func(client, keys string) string {
		meta := strings.Replace(modernMeta, "{", `{"io.modelcontextprotocol/clientInfo":{"name":"`+client+`"},`+keys, 1)
		return request(1, "tools/call", `"name":"who",`+meta)
	}
	synctest.Test(t, func(t *testing.T) {
		f := newFixture()
		stdio := f.connect(t, t.Context())
		for _, c := range []struct{ client, keys, want string }{
			{"codex-mcp-client", `"threadId":"one",`, "conversation:one"},
			{"codex-mcp-client", `"threadId":"two",`, "conversation:two"},
			{"Visual Studio Code", `"vscode.conversationId":"chat",`, "conversation:chat"},
			{"claude-code", "", "conversation:claude"},
			{"copilot-cli", "", "conversation:copilot"},
			{"gemini-cli-mcp-client", "", f.id}, // the variables are those of a host that started it
			{"other", `"threadId":7,`, f.id},
		} {
			wantIn(t, stdio.say(who(c.client, c.keys)), `"text":"`+c.want+`"`)
		}
	})
	web := serve(t, HTTPOptions{})
	wantIn(t, web.want(200, post, who("claude-code", ""), modern("tools/call", "Mcp-Name: who")...).text(), web.id+"/claude-code")
}
