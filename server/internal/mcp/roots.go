package mcp

import (
	"context"
	"encoding/json"
	"log"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/sourcegraph/jsonrpc2"
)

// rootsTimeout is how long requests wait for a client to name its roots.
const rootsTimeout = 5 * time.Second

// roots follows the folders of a stdio client. HTTP clients are never asked:
// they share one workspace, which none of them may move.
type roots struct {
	set      func(folders []string)
	notifier *notifier
	folders  []string
	// fetched is closed once the newest roots/list is answered or given up.
	fetched chan struct{}
	asked   uint64
}

type rootsResult struct{ Roots []struct{ URI string } }

// refresh asks a legacy client for its roots, then watches. It works in the
// background, so that tools/list need not wait for either.
func (r *roots) refresh(ctx context.Context, conn *jsonrpc2.Conn, offered bool) {
	if r.set == nil || !offered {
		go r.notifier.start()
		return
	}
	earlier, fetched := r.fetched, make(chan struct{})
	r.fetched = fetched
	r.asked++
	id := jsonrpc2.PickID(jsonrpc2.ID{Num: r.asked}) // from 1: a careless client takes id 0 for none
	go func() {
		defer r.notifier.start()
		defer close(fetched)
		if earlier != nil {
			<-earlier
		}
		ctx, cancel := context.WithTimeout(ctx, rootsTimeout)
		defer cancel()
		var result rootsResult
		if err := conn.Call(ctx, "roots/list", nil, &result, id); err != nil {
			log.Printf("the client did not name its roots, so the workspace stays as it is: %v", err)
			return
		}
		r.adopt(result)
	}()
}

// settle makes sure that c runs in the client's current folders. A modern
// client sends no notice of a change, so each of its calls is asked: settle
// then returns the question, and the client retries with the answer.
func (r *roots) settle(c *call) (question object) {
	if r.fetched != nil {
		<-r.fetched
	}
	if r.set == nil || !c.modern || !c.has(mayAsk) || r.fetched != nil && !c.client.roots {
		return nil
	}
	var result rootsResult // a call that offers no roots does not inherit those of an earlier one
	if c.client.roots && json.Unmarshal(c.params.InputResponses["roots"], &result) != nil {
		// The schema makes params optional, but the Go SDK's client fails without them.
		return object{"inputRequests": object{"roots": object{"method": "roots/list", "params": object{}}}}
	}
	r.adopt(result)
	return nil
}

func (r *roots) adopt(result rootsResult) {
	var folders []string
	for _, root := range result.Roots {
		if folder, ok := localPath(root.URI); ok {
			folders = append(folders, folder)
		}
	}
	if !slices.Equal(folders, r.folders) {
		r.folders = folders
		r.set(folders)
		r.notifier.restart()
	}
}

func localPath(uri string) (path string, ok bool) {
	u, err := url.Parse(uri)
	if err != nil || u.Scheme != "file" {
		return "", false
	}
	path = u.Path
	if u.Host != "" && u.Host != "localhost" { // a Windows share
		path = filepath.FromSlash("//" + u.Host + path)
		return path, filepath.VolumeName(path) != ""
	}
	if drive := strings.TrimPrefix(path, "/"); filepath.VolumeName(drive) != "" {
		path = drive
	}
	return filepath.FromSlash(path), filepath.IsAbs(path)
}
