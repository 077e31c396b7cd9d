package mcp

import (
	"errors"
	"fmt"

	"github.com/sourcegraph/jsonrpc2"
)

// codeRefused is for refusals at the HTTP door. MCP wants a server's own codes
// outside JSON-RPC's reserved range, -32768 to -32000.
const codeRefused = -31000

// The codes that MCP adds to those of JSON-RPC.
const (
	codeNoResource         = -32002
	codeHeaderMismatch     = -32020
	codeUnsupportedVersion = -32022
)

func fault(code int64, format string, values ...any) *jsonrpc2.Error {
	return &jsonrpc2.Error{Code: code, Message: fmt.Sprintf(format, values...)}
}

func invalidRequest(format string, values ...any) *jsonrpc2.Error {
	return fault(jsonrpc2.CodeInvalidRequest, format, values...)
}

func invalidParams(format string, values ...any) *jsonrpc2.Error {
	return fault(jsonrpc2.CodeInvalidParams, format, values...)
}

// asFault gives an error without a code the code of an internal error.
func asFault(err error) *jsonrpc2.Error {
	if coded, ok := errors.AsType[*jsonrpc2.Error](err); ok {
		return coded
	}
	return fault(jsonrpc2.CodeInternalError, "%v", err)
}

// must is for failures that only a mistake in a declaration can cause.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
