package mcp

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"sync"
)

// edgeBytes is how much of each end of an over-long line is searched for its id.
const edgeBytes = 256

// readLine returns the messages of the next line that is not blank. An
// over-long line is read to its end, but never held in memory.
func readLine(in *bufio.Reader, acceptBatch func() bool) (messages []message, batch bool, err error) {
	var line, head []byte
	for {
		chunk, err := in.ReadSlice('\n')
		line = append(line, chunk...)
		if head == nil && len(bytes.TrimSuffix(bytes.TrimSuffix(line, []byte("\n")), []byte("\r"))) > maxMessageBytes {
			head = bytes.Clone(line[:edgeBytes])
		}
		if head != nil {
			line = append(line[:0], line[max(0, len(line)-edgeBytes):]...)
		}
		switch {
		case errors.Is(err, bufio.ErrBufferFull):
		case head != nil:
			return []message{oversized(head, line)}, false, nil
		case len(bytes.TrimSpace(line)) > 0:
			messages, batch = decode(line, acceptBatch())
			return messages, batch, nil
		case err != nil:
			return nil, false, err
		default:
			line = line[:0]
		}
	}
}

// A lineWriter writes one whole message at a time, from any goroutine.
type lineWriter struct {
	mu  sync.Mutex
	out io.Writer
}

func (w *lineWriter) WriteObject(value any) error {
	line := append(mustEncode(value), '\n')
	w.mu.Lock()
	defer w.mu.Unlock()
	_, err := w.out.Write(line)
	return err
}
