package workspace

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

func TestAJunctionIsFollowedAndChecked(t *testing.T) {
	top := disk(t, "p/real/TODO.md", "out/TODO.md")
	for link, target := range map[string]string{"p/inside": "p/real", "p/door": "out"} {
		link = filepath.Join(top, link)
		_ = exec.Command("cmd", "/c", "mklink", "/J", link, filepath.Join(top, target)).Run() // judged by its result
		if _, err := os.Lstat(link); err != nil {
			t.Skip("this system makes no junctions")
		}
	}
	wantResolves(t, open(t, top, Config{Roots: []string{"p"}}), top, map[string]string{
		"inside/TODO.md": "p/real/TODO.md", "door/TODO.md": "!outside",
	})
}
