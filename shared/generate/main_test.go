package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"github.com/google/jsonschema-go/jsonschema"
)

func TestGeneratedFilesAreFresh(t *testing.T) {
	files, err := generate(sharedDir)
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range files {
		got, err := os.ReadFile(filepath.Join(sharedDir, name))
		if err != nil {
			t.Fatal(err)
		}
		if diff := udiff.Unified("committed", "generated", string(got), want); diff != "" {
			t.Errorf("shared/%s is stale: run `npm run generate`\n%s", name, diff)
		}
	}
}

const example = `
// Size is how big.
type Size string

const (
	Small Size = "small"
	Large Size = "large"
)

type Named struct {
	Name string 'json:"name"' // as in **/name
}

type Requests interface {
	FindBox(context.Context, Named) ([]Box, error)
}

type Box struct {
	Named
	Size    Size           'json:"size"'
	Lid     *bool          'json:"lid,omitempty"'
	Inside  []*Box         'json:"inside"'
	Counts  map[string]int 'json:"counts,omitzero"'
	Skipped int            'json:"-"'
	hidden  int
}
`

func generateFrom(t *testing.T, source string) (map[string]string, error) {
	t.Helper()
	dir := t.TempDir()
	source = "package shared\n" + strings.ReplaceAll(source, "'", "`")
	if err := os.WriteFile(filepath.Join(dir, "example.go"), []byte(source), 0o644); err != nil {
		t.Fatal(err)
	}
	return generate(dir)
}

func TestTypeScriptFollowsJSONTags(t *testing.T) {
	files, err := generateFrom(t, example)
	if err != nil {
		t.Fatal(err)
	}
	want := "// " + notice + `

export const Small = "small";

export const Large = "large";

export type Box = Named & {
  size: Size;
  lid?: boolean;
  inside: (Box | null)[];
  counts?: Record<string, number>;
};

export type Named = {
  /** as in **\/name */
  name: string;
};

export type Requests = {
  findBox: {
    params: Named;
    result: Box[];
  };
};

/** Size is how big. */
export type Size = "small" | "large";
`
	if diff := udiff.Unified("want", "got", want, files["types.ts"]); diff != "" {
		t.Error(diff)
	}
}

func TestSchemaAcceptsOnlyWhatGoWrites(t *testing.T) {
	files, err := generateFrom(t, example)
	if err != nil {
		t.Fatal(err)
	}
	schema := jsonschema.Schema{Ref: refPrefix + "Box"}
	if err := json.Unmarshal([]byte(files["schema.json"]), &schema); err != nil {
		t.Fatal(err)
	}
	resolved, err := schema.Resolve(nil)
	if err != nil {
		t.Fatal(err)
	}
	for text, valid := range map[string]bool{
		`{"name": "a", "size": "small", "inside": [null]}`:          true,
		`{"size": "small", "inside": []}`:                           false,
		`{"name": "a", "size": "huge", "inside": []}`:               false,
		`{"name": "a", "size": "small", "inside": [], "lid": null}`: false,
	} {
		var value any
		if err := json.Unmarshal([]byte(text), &value); err != nil {
			t.Fatal(err)
		}
		if err := resolved.Validate(value); (err == nil) != valid {
			t.Errorf("%s: valid = %v, but validation gave %v", text, valid, err)
		}
	}
}

func TestTypeWithNoJSONFormIsRefused(t *testing.T) {
	_, err := generateFrom(t, "type Pipe struct{ Lines chan string }")
	if err == nil || !strings.Contains(err.Error(), "chan string") {
		t.Errorf("got %v, want an error that names the type", err)
	}
}
