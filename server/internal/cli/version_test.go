package cli

import (
	"encoding/json"
	"os"
	"testing"
)

func TestTheVersionIsThePackages(t *testing.T) {
	var manifest struct{ Version string }
	text, err := os.ReadFile("../../../package.json")
	if err == nil {
		err = json.Unmarshal(text, &manifest)
	}
	if err != nil || manifest.Version != version {
		t.Errorf("package.json has %q (%v), and root.go %q", manifest.Version, err, version)
	}
}
