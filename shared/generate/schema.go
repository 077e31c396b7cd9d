package main

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

const refPrefix = "#/$defs/"

// wirePackage is what a Go package puts on the wire.
type wirePackage struct {
	schema    *jsonschema.Schema
	constants []constant
	problems  []error
}

type constant struct{ name, typeName, value, comment string }

func readPackage(dir string) (*wirePackage, error) {
	wire := &wirePackage{schema: &jsonschema.Schema{
		Schema:  "https://json-schema.org/draft/2020-12/schema",
		Comment: notice,
		Defs:    map[string]*jsonschema.Schema{},
	}}
	paths, err := filepath.Glob(filepath.Join(dir, "*.go"))
	if err != nil {
		return nil, err
	}
	for _, path := range paths {
		if strings.HasSuffix(path, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments)
		if err != nil {
			return nil, err
		}
		for _, decl := range file.Decls {
			if decl, ok := decl.(*ast.GenDecl); ok {
				wire.declare(decl)
			}
		}
	}
	for _, c := range wire.constants {
		if def := wire.schema.Defs[c.typeName]; def != nil {
			def.Enum = append(def.Enum, c.value)
		}
	}
	return wire, errors.Join(wire.problems...)
}

func (w *wirePackage) declare(decl *ast.GenDecl) {
	for _, spec := range decl.Specs {
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			if spec.Name.IsExported() {
				def := w.convert(spec.Type)
				def.Description = comment(spec.Doc, decl.Doc)
				w.schema.Defs[spec.Name.Name] = def
			}
		case *ast.ValueSpec:
			for i, value := range spec.Values {
				text, err := strconv.Unquote(types.ExprString(value))
				if decl.Tok == token.CONST && spec.Names[i].IsExported() && err == nil {
					about := comment(spec.Doc, spec.Comment, decl.Doc)
					w.constants = append(w.constants, constant{spec.Names[i].Name, fmt.Sprint(spec.Type), text, about})
				}
			}
		}
	}
}

func (w *wirePackage) convert(expr ast.Expr) *jsonschema.Schema {
	switch types.ExprString(expr) {
	case "string", "[]byte":
		return &jsonschema.Schema{Type: "string"}
	case "bool":
		return &jsonschema.Schema{Type: "boolean"}
	case "int", "int32", "int64", "uint", "uint32", "uint64":
		return &jsonschema.Schema{Type: "integer"}
	case "float64":
		return &jsonschema.Schema{Type: "number"}
	case "time.Time":
		return &jsonschema.Schema{Type: "string", Format: "date-time"}
	case "any", "json.RawMessage":
		return &jsonschema.Schema{}
	}
	switch expr := expr.(type) {
	case *ast.Ident:
		if expr.IsExported() {
			return &jsonschema.Schema{Ref: refPrefix + expr.Name}
		}
	case *ast.StarExpr:
		return &jsonschema.Schema{AnyOf: []*jsonschema.Schema{w.convert(expr.X), {Type: "null"}}}
	case *ast.ArrayType:
		return &jsonschema.Schema{Type: "array", Items: w.convert(expr.Elt)}
	case *ast.MapType:
		return &jsonschema.Schema{Type: "object", AdditionalProperties: w.convert(expr.Value)}
	case *ast.StructType:
		object := newObject()
		for _, field := range expr.Fields.List {
			w.addField(object, field)
		}
		return object
	case *ast.InterfaceType:
		return w.requests(expr)
	}
	w.problems = append(w.problems, fmt.Errorf("%s cannot be a wire type", types.ExprString(expr)))
	return &jsonschema.Schema{}
}

// requests maps the name of each method(context.Context, Params) (Result, error) to its params and result.
func (w *wirePackage) requests(declared *ast.InterfaceType) *jsonschema.Schema {
	all := newObject()
	for _, method := range declared.Methods.List {
		signature, ok := method.Type.(*ast.FuncType)
		if !ok || signature.Params.NumFields() != 2 || signature.Results.NumFields() != 2 {
			w.problems = append(w.problems, fmt.Errorf("%s cannot be a request", types.ExprString(method.Type)))
			continue
		}
		request, name := newObject(), method.Names[0].Name
		request.Description = comment(method.Doc)
		addProperty(request, "params", w.convert(signature.Params.List[1].Type), true)
		addProperty(request, "result", w.convert(signature.Results.List[0].Type), true)
		addProperty(all, strings.ToLower(name[:1])+name[1:], request, true)
	}
	return all
}

func newObject() *jsonschema.Schema {
	return &jsonschema.Schema{Type: "object", Properties: map[string]*jsonschema.Schema{}}
}

func addProperty(object *jsonschema.Schema, name string, property *jsonschema.Schema, required bool) {
	object.Properties[name] = property
	object.PropertyOrder = append(object.PropertyOrder, name)
	if required {
		object.Required = append(object.Required, name)
	}
}

// addField follows encoding/json's rules for names, embedding and omission.
func (w *wirePackage) addField(object *jsonschema.Schema, field *ast.Field) {
	var tag string
	if field.Tag != nil {
		tag = reflect.StructTag(strings.Trim(field.Tag.Value, "`")).Get("json")
	}
	if tag == "-" {
		return
	}
	options := strings.Split(tag, ",")
	optional := slices.Contains(options[1:], "omitempty") || slices.Contains(options[1:], "omitzero")
	fieldType := field.Type
	if pointer, ok := fieldType.(*ast.StarExpr); ok && optional {
		fieldType = pointer.X // nil is left out, so it is never null
	}
	add := func(name string) {
		property := w.convert(fieldType)
		property.Description = comment(field.Doc, field.Comment)
		addProperty(object, name, property, !optional)
	}
	switch embedded := len(field.Names) == 0; {
	case embedded && options[0] == "":
		object.AllOf = append(object.AllOf, w.convert(fieldType))
	case embedded:
		add(options[0])
	}
	for _, name := range field.Names {
		if name.IsExported() {
			add(cmp.Or(options[0], name.Name))
		}
	}
}

// comment returns the first comment there is, on one line.
func comment(groups ...*ast.CommentGroup) string {
	return strings.Join(strings.Fields(cmp.Or(groups...).Text()), " ")
}
