package cli

import (
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"ticklist/server/internal/lsp"
)

func newLSPCommand(app *app) *cobra.Command {
	return &cobra.Command{
		Use:     "lsp",
		Short:   "Serve the editor on stdio; the VS Code extension starts this",
		Example: "  ticklist --root ~/project lsp",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			lists, err := app.service()
			if err != nil {
				return err
			}
			ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
			defer stop()
			return lsp.Serve(ctx, struct {
				io.Reader
				io.WriteCloser
			}{os.Stdin, os.Stdout}, lists)
		},
	}
}
