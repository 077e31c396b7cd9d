package repo

import (
	"bytes"
	"context"
	"encoding/hex"
	"maps"
	"path"
	"slices"
	"strings"

	"ticklist/server/internal/store"
)

// objectCache remembers the list by object id, which cannot go stale.
type objectCache struct {
	blobOf   map[string]string   // by commit; "" where it has no such file
	versions map[string]*Version // by blob
}

// at gives the list at a commit, or nil if that could not be read.
func (c objectCache) at(commit string) *Version {
	blob, known := c.blobOf[commit]
	if commit == "" || known && blob == "" {
		return none
	}
	return c.versions[blob]
}

// with gives a cache of just these commits, and reads what c lacks in at most
// two processes. A partial clone may not have all, so the most wanted go first.
func (c objectCache) with(ctx context.Context, g git, file string, commits []string) (objectCache, error) {
	next := objectCache{map[string]string{}, map[string]*Version{}}
	folder, name := path.Split(file)
	var unknown, trees []string
	asked := map[string]bool{"": true}
	for _, commit := range commits {
		if blob, known := c.blobOf[commit]; known {
			next.blobOf[commit] = blob
		} else if !asked[commit] {
			asked[commit] = true
			unknown, trees = append(unknown, commit), append(trees, commit+":"+strings.TrimSuffix(folder, "/"))
		}
	}
	found, treeErr := g.cat(ctx, trees)
	for i, tree := range found {
		next.blobOf[unknown[i]] = tree.file(name)
	}

	lacking := map[string]bool{}
	for _, blob := range next.blobOf {
		if version := c.versions[blob]; version != nil {
			next.versions[blob] = version
		} else if blob != "" {
			lacking[blob] = true
		}
	}
	blobs := slices.Collect(maps.Keys(lacking))
	found, err := g.cat(ctx, blobs)
	if err != nil { // cat-file gives up at the first blob that it may not fetch
		present, _ := g.run(ctx, blobs, "rev-list", "--objects", "--ignore-missing", "--missing=allow-any", "--stdin") // or none is
		found, _ = g.cat(ctx, strings.Fields(string(present)))
	}
	for _, blob := range found {
		if blob.kind == "blob" && len(blob.data) <= store.MaxFileSize {
			next.versions[blob.id] = &Version{bytes.Clone(blob.data)}
		}
	}
	if treeErr != nil {
		err = treeErr
	}
	return next, err
}

// file gives the id of a regular file in a tree, or "". A blob's id is taken from
// its tree because a partial clone has the one without the other.
func (o object) file(name string) string {
	idBytes := len(o.id) / 2
	for rest := o.data; o.kind == "tree"; {
		entry, after, _ := bytes.Cut(rest, []byte{0})
		if len(after) < idBytes {
			break
		}
		mode, entryName, _ := bytes.Cut(entry, []byte(" "))
		if string(entryName) == name && bytes.HasPrefix(mode, []byte("100")) {
			return hex.EncodeToString(after[:idBytes])
		}
		rest = after[idBytes:]
	}
	return ""
}
