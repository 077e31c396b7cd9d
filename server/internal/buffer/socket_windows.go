package buffer

import (
	"context"
	"net"
	"os"
	"path/filepath"
	"sync"

	"github.com/Microsoft/go-winio"
	"golang.org/x/sys/windows"
)

// folder asks the system for the profile, as hosts start their servers with environments of their own.
var folder = sync.OnceValue(func() string {
	profile, err := windows.GetCurrentProcessToken().GetUserProfileDirectory()
	if err != nil {
		profile = os.TempDir()
	}
	return filepath.Join(profile, "AppData", "Local", "ticklist", "editors")
})

// checkPrivate has nothing to check: the folder inherits the profile's access list.
func checkPrivate(string) error { return nil }

func address(name string) string { return `\\.\pipe\ticklist-` + name }

// removeAddress has nothing to do: a pipe goes with its process.
func removeAddress(string) {}

func listen(address string) (net.Listener, error) {
	user, err := windows.GetCurrentProcessToken().GetTokenUser()
	if err != nil {
		return nil, err
	}
	// A protected access list with one entry: this user.
	return winio.ListenPipe(address, &winio.PipeConfig{SecurityDescriptor: "D:P(A;;GA;;;" + user.User.Sid.String() + ")"})
}

func dial(ctx context.Context, address string) (net.Conn, error) {
	return winio.DialPipeContext(ctx, address)
}

func running(pid int) bool {
	process, err := windows.OpenProcess(windows.SYNCHRONIZE, false, uint32(pid))
	if err != nil {
		return false
	}
	defer func() { _ = windows.CloseHandle(process) }()
	event, _ := windows.WaitForSingleObject(process, 0)
	return event == uint32(windows.WAIT_TIMEOUT)
}
