package mcp

import (
	"encoding/json"
	"errors"
)

// params holds the parameters of every method, so that a request is decoded once.
type params struct {
	Meta requestMeta `json:"_meta"`

	ProtocolVersion string       `json:"protocolVersion"`
	Capabilities    capabilities `json:"capabilities"`
	ClientInfo      clientInfo   `json:"clientInfo"`

	Name      string          `json:"name"`
	URI       string          `json:"uri"`
	Cursor    string          `json:"cursor"`
	Level     string          `json:"level"`
	Arguments json.RawMessage `json:"arguments"`

	Ref      reference                             `json:"ref"`
	Argument struct{ Name, Value string }          `json:"argument"`
	Context  struct{ Arguments map[string]string } `json:"context"`

	Notifications  *filter                    `json:"notifications"`
	RequestID      json.RawMessage            `json:"requestId"`
	InputResponses map[string]json.RawMessage `json:"inputResponses"`
}

// A call is a request or notification whose era and sender are known.
type call struct {
	id, method string
	params     params
	modern     bool
	client     client
	caller     Caller
	session    *session
}

// newCall decides the era for each request anew: a revision in _meta that has
// no handshake makes it modern, whatever came before.
func newCall(m message, session *session) (*call, error) {
	c := &call{id: m.id, method: m.request.Method, session: session, client: session.describedClient()}
	if raw := m.request.Params; raw != nil {
		if err := json.Unmarshal(*raw, &c.params); err != nil {
			if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
				return nil, invalidParams("params.%s cannot be a JSON %s", wrong.Field, wrong.Value)
			}
			return nil, invalidParams(`"params" must be an object`)
		}
	}
	meta := c.params.Meta
	c.modern = c.method == "server/discover" || c.method == "subscriptions/listen" || meta.Revision != nil && !isLegacy(*meta.Revision)
	if c.modern && c.id != "" {
		if meta.Revision == nil || meta.Capabilities == nil {
			return nil, missingMeta()
		}
		c.client = describeClient(*meta.Revision, meta.ClientInfo, *meta.Capabilities)
	}
	c.caller = Caller{ID: c.callerID(), Name: c.client.name, Apps: c.client.apps}
	return c, nil
}

func missingMeta() error {
	return invalidParams("params._meta needs io.modelcontextprotocol/protocolVersion and io.modelcontextprotocol/clientCapabilities")
}

func (c *call) checkRevision() error {
	if c.modern && c.client.revision != modernRevision {
		return unsupportedRevision(c.client.revision)
	}
	return nil
}
