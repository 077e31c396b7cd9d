package mcp

import (
	"encoding/base64"
	"net/http"
	"strings"
)

const (
	headerRevision = "Mcp-Protocol-Version"
	headerSession  = "Mcp-Session-Id"
)

// checkHeaders compares a request with the headers that a proxy may have routed
// it by. The order of the checks decides which error a request with several faults gets.
func checkHeaders(header http.Header, c *call) error {
	revision := header.Get(headerRevision)
	if !c.modern {
		switch {
		case revision == "" || isLegacy(revision):
			return nil
		case revision != modernRevision:
			return unsupportedRevision(revision)
		case c.params.Meta.Revision == nil:
			return missingMeta()
		}
	}
	if err := mirrors(headerRevision, revision, *c.params.Meta.Revision); err != nil {
		return err
	}
	if err := c.checkRevision(); err != nil {
		return err
	}
	if err := mirrors("Mcp-Method", header.Get("Mcp-Method"), c.method); err != nil {
		return err
	}
	switch name := decodeHeader(header.Get("Mcp-Name")); c.method {
	case "tools/call", "prompts/get":
		return mirrors("Mcp-Name", name, c.params.Name)
	case "resources/read":
		return mirrors("Mcp-Name", name, c.params.URI)
	}
	return nil
}

func mirrors(name, inHeader, inBody string) error {
	if inHeader != inBody {
		return fault(codeHeaderMismatch, "The header %s is %.200q, but the body says %.200q", name, inHeader, inBody)
	}
	return nil
}

// decodeHeader undoes the wrapping of a value that is not plain ASCII.
func decodeHeader(value string) string {
	encoded, opens := strings.CutPrefix(value, "=?base64?")
	encoded, closes := strings.CutSuffix(encoded, "?=")
	if decoded, err := base64.StdEncoding.DecodeString(encoded); opens && closes && err == nil {
		return string(decoded)
	}
	return value
}
