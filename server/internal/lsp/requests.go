package lsp

import (
	"context"
	"encoding/json"
	"reflect"
	"strings"

	"github.com/sourcegraph/jsonrpc2"

	"ticklist/shared"
)

type method func(context.Context, json.RawMessage) (any, error)

func call[Params, Result any](handle func(context.Context, Params) (Result, error)) method {
	return methodOf(reflect.ValueOf(handle))
}

func notification[Params any](handle func(Params)) method {
	return call(func(_ context.Context, params Params) (any, error) {
		handle(params)
		return nil, nil
	})
}

// editorRequests gives a method for each that shared declares, under the name that the generated TypeScript has.
func editorRequests(requests shared.EditorRequests) map[string]method {
	methods := map[string]method{}
	for declared, handle := range reflect.ValueOf(&requests).Elem().Methods() {
		methods["ticklist/"+strings.ToLower(declared.Name[:1])+declared.Name[1:]] = methodOf(handle)
	}
	return methods
}

// methodOf takes a func(context.Context, Params) (Result, error).
func methodOf(handle reflect.Value) method {
	return func(ctx context.Context, raw json.RawMessage) (any, error) {
		params := reflect.New(handle.Type().In(1))
		if err := json.Unmarshal(raw, params.Interface()); err != nil {
			return nil, &jsonrpc2.Error{Code: jsonrpc2.CodeInvalidParams, Message: err.Error()}
		}
		results := handle.Call([]reflect.Value{reflect.ValueOf(ctx), params.Elem()})
		err, _ := results[1].Interface().(error)
		return results[0].Interface(), err
	}
}
