//go:build unix

package buffer

import (
	"context"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
)

// folder ignores TMPDIR and XDG_RUNTIME_DIR, as hosts start their servers with environments of their own.
var folder = func() string { return "/tmp/ticklist-" + strconv.Itoa(os.Getuid()) }

func checkPrivate(dir string) error {
	info, err := os.Lstat(dir)
	if err != nil {
		return err
	}
	owner, ok := info.Sys().(*syscall.Stat_t)
	if !ok || int(owner.Uid) != os.Getuid() || !info.IsDir() || info.Mode().Perm()&0o077 != 0 {
		return fmt.Errorf("%s must be a folder that only you can enter; remove it", dir)
	}
	return nil
}

func address(name string) string { return filepath.Join(folder(), name) }

func removeAddress(address string) { _ = os.Remove(address) }

func listen(address string) (net.Listener, error) {
	return new(net.ListenConfig).Listen(context.Background(), "unix", address)
}

func dial(ctx context.Context, address string) (net.Conn, error) {
	return new(net.Dialer).DialContext(ctx, "unix", address)
}

func running(pid int) bool { return pid > 0 && syscall.Kill(pid, 0) == nil }
