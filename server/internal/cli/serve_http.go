package cli

import (
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"net"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"ticklist/server/internal/mcp"
)

const defaultRateLimit = 50_000

// httpFlags are the flags of `serve --http`.
type httpFlags struct {
	address   string
	noAuth    bool
	rateLimit int
}

func (f *httpFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.address, "http", "", "serve HTTP at `ADDR`: a port on loopback, or HOST:PORT")
	flags.BoolVar(&f.noAuth, "no-auth", false, "ask for no token; only on loopback")
	flags.IntVar(&f.rateLimit, "rate-limit", defaultRateLimit, "answer at most `N` tool calls a second over HTTP")
}

// check refuses wrong usage before anything listens, and completes the address.
func (f *httpFlags) check(cmd *cobra.Command) error {
	if given := cmd.Flags().Changed; !given("http") {
		if given("no-auth") || given("rate-limit") {
			return usageErrorf("--no-auth and --rate-limit need --http")
		}
		return nil
	}
	host, port, err := net.SplitHostPort(f.address)
	if err != nil {
		host, port = "", f.address
	}
	if _, err := strconv.ParseUint(port, 10, 16); err != nil {
		return usageErrorf("--http takes a port, such as 8080, or HOST:PORT, not %q", f.address)
	}
	if host == "" {
		host = "127.0.0.1"
	}
	f.address = net.JoinHostPort(host, port)
	if f.noAuth && !mcp.IsLoopback(f.address) {
		return usageErrorf("--no-auth is accepted only on loopback, and other machines may reach %s", f.address)
	}
	if f.rateLimit < 1 {
		return usageErrorf("--rate-limit must be at least 1")
	}
	return nil
}

func (f *httpFlags) serve(ctx context.Context, server *mcp.Server, stderr io.Writer) error {
	listener, err := net.Listen("tcp", f.address)
	if err != nil {
		return err
	}
	options := mcp.HTTPOptions{CallsPerSecond: f.rateLimit}
	if !f.noAuth {
		if options.Token = strings.TrimSpace(os.Getenv("TICKLIST_TOKEN")); options.Token == "" {
			options.Token = rand.Text()
			fmt.Fprintln(stderr, "Token:", options.Token)
		}
	}
	fmt.Fprintf(stderr, "Listening on http://%s/mcp\n", listener.Addr())
	return server.ServeStreamableHTTP(ctx, listener, options)
}
