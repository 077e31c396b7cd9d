package repo

import (
	"context"
	"fmt"
	"strings"
	"time"
)

// Point is the list at one commit, or with no ID before the first.
type Point struct {
	ID      string
	Time    time.Time
	Version *Version
}

// Parting gives the last commit that a tip shares with a revision, and false if there is no such revision.
func (r *Reader) Parting(ctx context.Context, tip, revision string) (Point, bool, error) {
	_, g, _, err := r.place()
	if err != nil || strings.ContainsAny(revision, "\r\n\x00") {
		return Point{}, false, err
	}
	// As input it cannot be taken for an option.
	found, err := g.cat(ctx, []string{revision + "^{commit}"})
	if err != nil || found[0].kind != "commit" {
		return Point{}, false, err
	}
	shared, err := g.run(ctx, nil, "merge-base", tip, found[0].id)
	if err != nil {
		return Point{}, true, fmt.Errorf("%.80q shares no commit with this branch, as far as this clone shows", revision)
	}
	point, err := r.pointAt(ctx, shared)
	return point, true, err
}

// pointAt takes a commit's id as git printed it.
func (r *Reader) pointAt(ctx context.Context, printed []byte) (Point, error) {
	s, g, objects, err := r.place()
	if err != nil {
		return Point{}, err
	}
	id, _, _ := strings.Cut(string(printed), "\n")
	found, err := g.cat(ctx, []string{id})
	if err != nil {
		return Point{}, err
	}
	version, err := objects.one(ctx, g, s.file, id)
	return Point{id, found[0].commitTime(), version}, err
}

// Before gives where a tip's own line stood at a time. A shallow clone that does
// not reach so far back gives its first commit, whose Time is later.
func (r *Reader) Before(ctx context.Context, tip string, when time.Time) (Point, error) {
	s, g, _, err := r.place()
	if err != nil || tip == "" {
		return Point{Version: none}, err
	}
	out, err := g.run(ctx, nil, "rev-list", "--first-parent", "--max-count=1", fmt.Sprint("--min-age=", max(when.Unix()-1, 0)), tip, "--")
	if err == nil && len(out) == 0 && s.shallow {
		out, err = g.run(ctx, nil, "rev-list", "--first-parent", "--max-parents=0", tip, "--")
	}
	if err != nil || len(out) == 0 {
		return Point{Version: none}, err
	}
	return r.pointAt(ctx, out)
}
