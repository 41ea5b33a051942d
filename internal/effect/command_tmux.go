package effect

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"cikada/internal/shell"
)

// isOwnersTmux reports whether a command names a socket of the owner's tmux. By default it gets a server of its own.
func (c *call) isOwnersTmux(cmd shell.Command) bool {
	socket, known := cmd.Abs(shell.ParseLeadingArgs(cmd.Args[1:], "-c -f -L -S -T").Last("-S"))
	attached, _, _ := strings.Cut(c.variable(shell.Command{}, "TMUX"), ",")
	folder := filepath.Join(cmp.Or(c.variable(shell.Command{}, "TMUX_TMPDIR"), "/tmp"), fmt.Sprint("tmux-", os.Getuid()))
	return known && (socket == attached || strings.TrimPrefix(filepath.Dir(socket), "/private") == folder)
}
