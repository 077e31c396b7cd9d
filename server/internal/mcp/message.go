package mcp

import (
	"bytes"
	"encoding/json"
	"math"
	"regexp"
	"strconv"
	"unicode/utf8"

	"github.com/sourcegraph/jsonrpc2"
)

const (
	maxMessageBytes = 4 << 20
	maxBatchLength  = 1000
)

type object = map[string]any

// A message is one JSON-RPC value from a client: a request or notification, a
// response, or something invalid that is owed an error.
type message struct {
	// id is the JSON text of the id, or "". jsonrpc2.ID cannot hold every legal
	// one (-1, 2^64), and the reply must echo it exactly.
	id       string
	request  *jsonrpc2.Request
	response json.RawMessage
	invalid  *jsonrpc2.Error
	// size is about how many bytes the message holds on to.
	size int64
}

// decode reads one line or body. It never fails: what is wrong with the input
// comes back as an invalid message.
func decode(data []byte, acceptBatch bool) (messages []message, batch bool) {
	data = bytes.TrimLeft(bytes.TrimPrefix(data, []byte("\xef\xbb\xbf")), " \t\r\n")
	refuse := func(err *jsonrpc2.Error) ([]message, bool) { return []message{{invalid: err}}, false }
	switch {
	case !utf8.Valid(data): // encoding/json would silently replace the bytes
		return refuse(fault(jsonrpc2.CodeParseError, "Parse error: the message is not UTF-8"))
	case !json.Valid(data):
		return refuse(fault(jsonrpc2.CodeParseError, "Parse error: the message is not JSON"))
	case data[0] != '[':
		return []message{decodeOne(data)}, false
	case !acceptBatch:
		return refuse(invalidRequest("Only revision %s has batches; send one message at a time", batchRevision))
	}
	var elements []json.RawMessage
	if json.Unmarshal(data, &elements) != nil || len(elements) == 0 || len(elements) > maxBatchLength {
		return refuse(invalidRequest("A batch holds 1 to %d messages", maxBatchLength))
	}
	for _, element := range elements {
		m := decodeOne(element)
		if m.request != nil && (m.request.Method == "initialize" || m.request.Method == "subscriptions/listen") {
			m = message{id: m.id, invalid: invalidRequest("%s cannot be part of a batch", m.request.Method)}
		}
		messages = append(messages, m)
	}
	return messages, true
}

func decodeOne(data []byte) message {
	var members map[string]json.RawMessage // a struct would match "ID" and "Method" too
	if json.Unmarshal(data, &members) != nil {
		return message{invalid: invalidRequest("A message is a JSON object")}
	}
	id, params := members["id"], members["params"]
	if members["method"] == nil && (members["result"] != nil || members["error"] != nil) {
		return message{id: string(id), response: data}
	}
	if id != nil && !validID(string(id)) {
		return message{invalid: invalidRequest(`"id" must be a string or an integer`)}
	}
	m := message{id: string(id), size: int64(len(data))}
	var version, method string
	switch {
	case json.Unmarshal(members["jsonrpc"], &version) != nil || version != "2.0":
		m.invalid = invalidRequest(`"jsonrpc" must be "2.0"`)
	case json.Unmarshal(members["method"], &method) != nil || method == "":
		m.invalid = invalidRequest(`"method" must be a string`)
	default:
		m.request = &jsonrpc2.Request{Method: method, Notif: id == nil}
		if params != nil {
			m.request.Params = &params
		}
	}
	return m
}

func validID(id string) bool {
	number, err := strconv.ParseFloat(id, 64)
	return id[0] == '"' || err == nil && number == math.Trunc(number)
}

// oversized refuses a message of which only both ends were kept. Clients write
// the id before or after the params; finding it spares them a timeout.
func oversized(head, tail []byte) message {
	const id, flatMember = `\s*"id"\s*:\s*(-?(?:0|[1-9]\d*)|"[ !#-\[\]-~]*")\s*`, `\s*"\w+"\s*:\s*"[^"\\]*"\s*`
	m := message{invalid: invalidRequest("The message is over the limit of 4 MiB; nothing changed. Send less at once")}
	if found := regexp.MustCompile(`^\s*\{(?:` + flatMember + `,)*` + id + `,`).FindSubmatch(head); found != nil {
		m.id = string(found[1])
	} else if found := regexp.MustCompile(`,` + id + `(?:,` + flatMember + `)*\}\s*$`).FindSubmatch(tail); found != nil {
		m.id = string(found[1])
	}
	return m
}

// A reply is a response on the wire. An unknown id is left out, since official
// clients reject "id":null.
type reply struct {
	JSONRPC string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id,omitempty"`
	Result  json.RawMessage `json:"result,omitempty"`
	Error   *jsonrpc2.Error `json:"error,omitempty"`
}

// success encodes at once, while dispatch can still recover from a result that is not JSON.
func success(id string, result object) *reply {
	return &reply{JSONRPC: "2.0", ID: json.RawMessage(id), Result: mustEncode(result)}
}

func failure(id string, err error) *reply {
	return &reply{JSONRPC: "2.0", ID: json.RawMessage(id), Error: asFault(err)}
}

type notification struct {
	JSONRPC string `json:"jsonrpc"`
	Method  string `json:"method"`
	Params  object `json:"params,omitempty"`
}

// mustEncode returns one line of JSON, without a line end or HTML escapes.
func mustEncode(value any) []byte {
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(err)
	}
	return line.Bytes()[:line.Len()-1]
}
