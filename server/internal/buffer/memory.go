package buffer

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"log"
	"os"
	"path/filepath"
	"time"
)

// memory is what a companion knows of a buffer and the editor cannot tell it. It is kept on disk for the successor
// of one that is killed, and for a window that comes back with its unsaved text.
type memory struct {
	// Base is the newest content of the file, made plain, whose every change the buffer has had.
	Base string `json:"base"`
	// Loaded is no later than the file's time when the editor last loaded or saved it.
	Loaded time.Time `json:"loaded"`
	// Unsaved were made through the buffer.
	Unsaved changes `json:"unsaved"`
}

func (b *Buffer) memoryPath() string {
	sum := sha256.Sum256([]byte(b.Key))
	return filepath.Join(b.Storage, hex.EncodeToString(sum[:16])+".json")
}

// recall starts from the file as it is, unless an earlier companion knew better. It needs mu.
func (b *Buffer) recall() {
	saved, _ := b.file() // A file that cannot be read is as good as none.
	disk := string(plain(saved.Data))
	b.memory = memory{Base: disk, Loaded: saved.Modified}
	if b.Storage == "" {
		return
	}
	var earlier memory
	if data, err := os.ReadFile(b.memoryPath()); err == nil && json.Unmarshal(data, &earlier) == nil {
		if savedSince := earlier.Base != disk && string(plain(b.text)) == disk; !savedSince {
			b.memory = earlier
		}
	}
	b.remember()
}

// remember needs mu.
func (b *Buffer) remember() {
	if b.Storage == "" || b.closed {
		return
	}
	if err := writeJSON(b.memoryPath(), b.memory); err != nil {
		log.Printf("a restart will forget the state of %s: %v", b.Name, err)
	}
}

func (b *Buffer) forget() {
	if b.Storage != "" {
		_ = os.Remove(b.memoryPath())
	}
}

func writeJSON(path string, value any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return writeFile(path, data)
}

func writeFile(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	if err := os.WriteFile(path+".new", data, 0o600); err != nil {
		return err
	}
	return os.Rename(path+".new", path)
}
