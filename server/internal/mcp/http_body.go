package mcp

import (
	"bytes"
	"io"
	"net/http"
)

// So many requests are read and answered at once, which bounds the memory in bodies. More wait.
const (
	maxPosts       = 128
	maxLargePosts  = 4
	largeBodyBytes = 64 << 10
)

// places are what one request holds of the semaphores that admit requests.
type places []chan struct{}

// await reports false if the client left first.
func (held *places) await(r *http.Request, semaphore chan struct{}) bool {
	select {
	case semaphore <- struct{}{}:
		*held = append(*held, semaphore)
		return true
	case <-r.Context().Done():
		return false
	}
}

func (held *places) release() {
	for _, semaphore := range *held {
		<-semaphore
	}
	*held = nil
}

// readBody waits for the places that the body needs. Unless ok, the request needs no further answer.
func (t *httpTransport) readBody(w http.ResponseWriter, r *http.Request, held *places) (_ []byte, ok bool) {
	if !held.await(r, t.posts) {
		return nil, false
	}
	var body bytes.Buffer
	_, err := body.ReadFrom(io.LimitReader(r.Body, largeBodyBytes))
	if err == nil && body.Len() == largeBodyBytes && r.ContentLength <= maxMessageBytes {
		if !held.await(r, t.largePosts) {
			return nil, false
		}
		_, err = body.ReadFrom(io.LimitReader(r.Body, maxMessageBytes+1-largeBodyBytes))
	}
	switch {
	case err != nil:
		refuse(w, http.StatusBadRequest, "", "The body did not arrive whole: %v", err)
	case body.Len() > maxMessageBytes || r.ContentLength > maxMessageBytes:
		// A client that is still sending would see a broken connection, and never the refusal.
		_, _ = io.Copy(io.Discard, r.Body)
		m := oversized(body.Next(edgeBytes), nil)
		writeJSON(w, http.StatusRequestEntityTooLarge, failure(m.id, m.invalid))
	default:
		return body.Bytes(), true
	}
	return nil, false
}
