package service

import (
	"context"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"ticklist/server/internal/samples"
	"ticklist/server/internal/todo"
	"ticklist/server/test/harness"
)

// randomChange makes some change to a list, which may take in the other list or an archive.
func randomChange(ctx context.Context, random *rand.Rand, s *Service, file, other, archive string) (Result, error) {
	snap, err := s.Read(ctx, file)
	if err != nil {
		return Result{}, err
	}
	req, choice := Request{Actor: kim.Actor, File: file}, random.IntN(8)
	if snap.Doc.Len() == 0 || choice == 0 {
		return s.Add(ctx, req, todo.Addition{Name: "New", Place: todo.Place{First: true}})
	}
	keywords := []string{snap.Doc.Task(random.IntN(snap.Doc.Len())).ID(), snap.Doc.Task(random.IntN(snap.Doc.Len())).ID()}
	switch choice {
	case 1:
		return s.ToggleAll(ctx, req, keywords, nil, "Why")
	case 2:
		return s.UpdateAll(ctx, req, keywords, todo.Revision{Tags: []string{"x"}, Due: new("tomorrow"), Notes: new("New"), Place: todo.Place{First: true}})
	case 3:
		return s.RemoveAll(ctx, req, keywords)
	case 4:
		return s.ArchiveTo(ctx, req, []string{"", archive}[random.IntN(2)])
	}
	return s.MoveTo(ctx, req, keywords, other, todo.Revision{})
}

func TestEachChangeAcrossFilesIsOneUndo(t *testing.T) {
	random, own, acrossFiles := rand.New(rand.NewPCG(1, 1)), samples.Own(t), 0
	for i, sample := range own {
		s, list := emptyProject(t)
		dir := filepath.Dir(list)
		files := []string{list, filepath.Join(dir, "BACKLOG.md"), filepath.Join(dir, "DONE.md")}
		harness.Write(t, files[0], string(sample.Text))
		harness.Write(t, files[1], string(own[(i+1)%len(own)].Text))
		contents := func() (all []string) {
			for _, file := range files {
				text, err := os.ReadFile(file)
				if err != nil {
					text = []byte("(missing)")
				}
				all = append(all, string(text))
			}
			return all
		}
		type change struct {
			file, summary string
			before        []string
		}
		var made []change
		for range 20 {
			from, before := random.IntN(2), contents()
			result, err := randomChange(t.Context(), random, s, files[from], files[1-from], files[2])
			if err != nil || !result.Changed {
				if !slices.Equal(contents(), before) {
					t.Fatalf("a call that reported no change made one: %v", err)
				}
				continue
			}
			if made = append(made, change{files[from], result.Summary, before}); result.Other != nil {
				acrossFiles++
			}
		}
		s = open(t, dir)
		for _, c := range slices.Backward(made) {
			succeeds(t)(s.Undo(t.Context(), Request{Actor: kim.Actor, File: c.file}, ""))
			if got := contents(); !slices.Equal(got, c.before) {
				t.Fatalf("%s was undone\n got %q\nwant %q", c.summary, got, c.before)
			}
		}
	}
	if acrossFiles < 5*len(own) {
		t.Errorf("only %d changes were to two files", acrossFiles)
	}
}
