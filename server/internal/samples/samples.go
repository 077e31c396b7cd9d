// Package samples gives tests lists as people write them. It is no part of the product.
package samples

import (
	"embed"
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
)

//go:embed testdata
var lists embed.FS

// Sample is one list. Open and Done hold the lines of its GitHub task items.
type Sample struct {
	Name       string
	Text       []byte
	Open, Done []int
}

// Own gives the project's own lists.
func Own(t testing.TB) []Sample {
	t.Helper()
	own, err := fs.Sub(lists, "testdata")
	if err != nil {
		t.Fatal(err)
	}
	return read(t, own)
}

// All adds the lists of a corpus of real files, where one stands beside the checkout.
func All(t testing.TB) []Sample {
	t.Helper()
	samples := Own(t)
	_, source, _, _ := runtime.Caller(0)
	corpus := filepath.Join(filepath.Dir(source), "..", "..", "..", "..", "shared", "corpus")
	if _, err := os.Stat(corpus); err != nil {
		t.Log("there is no corpus beside the checkout, so only the project's own lists are used")
		return samples
	}
	return append(samples, read(t, os.DirFS(corpus))...)
}

func read(t testing.TB, folder fs.FS) []Sample {
	t.Helper()
	index, err := fs.ReadFile(folder, "expected.json")
	if err != nil {
		t.Fatal(err)
	}
	var byName map[string]Sample
	if err := json.Unmarshal(index, &byName); err != nil {
		t.Fatal(err)
	}
	var samples []Sample
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		sample := byName[name]
		sample.Name = name
		if sample.Text, err = fs.ReadFile(folder, name); err != nil {
			t.Fatal(err)
		}
		samples = append(samples, sample)
	}
	return samples
}
