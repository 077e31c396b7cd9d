package cli

import (
	"errors"
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

// checked parses and checks flags. Nothing listens, so a check that wrongly
// passes cannot open a port to other machines.
func checked(t *testing.T, flags string) (address string, err error) {
	var web httpFlags
	cmd := &cobra.Command{}
	web.register(cmd)
	if err := cmd.ParseFlags(strings.Fields(flags)); err != nil {
		t.Fatal(err)
	}
	err = web.check(cmd)
	return web.address, err
}

func TestHTTPIsOnLoopbackUnlessAHostIsNamed(t *testing.T) {
	for flags, want := range map[string]string{
		"":                                "",
		"--http 8080":                     "127.0.0.1:8080",
		"--http :8080 --no-auth":          "127.0.0.1:8080",
		"--http localhost:8080 --no-auth": "localhost:8080",
		"--http [::1]:0 --no-auth":        "[::1]:0",
		"--http host.invalid:8080":        "host.invalid:8080",
	} {
		if got, err := checked(t, flags); got != want || err != nil {
			t.Errorf("%s: got %q, %v; want %q", flags, got, err, want)
		}
	}
}

func TestWrongHTTPFlagsAreWrongUsage(t *testing.T) {
	for flags, cause := range map[string]string{
		"--http 0.0.0.0:0 --no-auth":           "only on loopback",
		"--http [::]:0 --no-auth":              "only on loopback",
		"--http localhost.invalid:0 --no-auth": "only on loopback",
		"--no-auth":                            "need --http",
		"--rate-limit 5":                       "need --http",
		"--http=":                              "takes a port",
		"--http 70000":                         "takes a port",
		"--http localhost":                     "takes a port",
		"--http 0 --rate-limit 0":              "at least 1",
	} {
		_, err := checked(t, flags)
		if _, wrongUsage := errors.AsType[usageError](err); !wrongUsage || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: got %v, want wrong usage that says %q", flags, err, cause)
		}
	}
}
