package cli

import (
	"os"

	"golang.org/x/sys/windows"
)

// enableColour asks the console to act on colour sequences instead of showing them.
func enableColour(file *os.File) bool {
	console := windows.Handle(file.Fd())
	var mode uint32
	return windows.GetConsoleMode(console, &mode) == nil &&
		windows.SetConsoleMode(console, mode|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING) == nil
}
