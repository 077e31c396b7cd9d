// Ticklist keeps a project's TODO.md for people and coding agents.
package main

import (
	"os"

	"ticklist/server/internal/cli"
)

func main() {
	os.Exit(cli.Run(os.Args[1:]))
}
