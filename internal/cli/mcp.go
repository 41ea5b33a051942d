package cli

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"cikada/internal/guard"
	"cikada/internal/host/mcp"
)

func (a *app) mcp() *cobra.Command {
	var workspace string
	command := &cobra.Command{
		Use:   "mcp",
		Short: "Serve guarded memory and tasks to an MCP client, on standard input and output",
		Example: `  cikada mcp
  cikada mcp --workspace ~/.openclaw/workspace`,
		Args: noArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			var setting guard.Setting
			if err := a.withGuard(guard.Create, func(g *guard.Guard) (err error) {
				setting = g.Setting
				if workspace == "" {
					workspace, err = g.ClientWorkspace()
					return err
				}
				if workspace, err = filepath.Abs(workspace); err != nil {
					return err
				}
				if _, err := os.Stat(workspace); err != nil {
					return fmt.Errorf("cannot use the workspace: %w\nmake the folder, or leave --workspace out", err)
				}
				_, err = g.Adopt(workspace)
				return err
			}); err != nil {
				return err
			}
			fmt.Fprintf(os.Stderr, "Serving the memory in %q.\n", workspace)
			return mcp.Serve(command.Context(), setting, workspace, version())
		},
	}
	command.Flags().StringVar(&workspace, "workspace", "", "the folder with the memory (default: the agent's, else ~/cikada-memory)")
	return command
}
