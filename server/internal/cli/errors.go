package cli

import "os"

func (a *app) printError(err error) {
	stderr := newPrinter(os.Stderr)
	_ = stderr.text(func() { stderr.lines("", "ticklist: "+err.Error()) }) // there is nowhere else to say it
}
