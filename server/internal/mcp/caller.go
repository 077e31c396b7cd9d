package mcp

// sessionVariables say, by client name, where a host puts its conversation's key.
// The name matters: an agent that another one started inherits that one's variable.
var sessionVariables = map[string]string{
	"claude-code": "CLAUDE_CODE_SESSION_ID",
	"copilot-cli": "COPILOT_AGENT_SESSION_ID",
}

// callerID prefers the conversation, since several can share one server and one can outlive it.
func (c *call) callerID() string {
	const longestKey = 200
	keys := []any{c.params.Meta.Thread, c.params.Meta.Chat}
	if c.session.getenv != nil {
		keys = append(keys, c.session.getenv(sessionVariables[c.client.name]))
	}
	for _, key := range keys {
		if key, _ := key.(string); key != "" && len(key) <= longestKey {
			return "conversation:" + key
		}
	}
	if c.session.anonymous {
		return c.session.id + "/" + c.client.name
	}
	return c.session.id
}
