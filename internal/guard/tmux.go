package guard

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// withOwnTmux points tmux at a server of the agent's own, which is confined like the command that starts it.
func (s *session) withOwnTmux(env []string) []string {
	folder := filepath.Join(os.TempDir(), fmt.Sprint("cikada-tmux-", os.Getuid()))
	if len(s.ticket.Programs) > 0 || strings.Contains(s.ticket.line(), "tmux") {
		_ = os.Mkdir(folder, 0o700) // without it tmux tries the owner's server, and is refused
	}
	env = slices.DeleteFunc(env, func(variable string) bool {
		return strings.HasPrefix(variable, "TMUX=") || strings.HasPrefix(variable, "TMUX_PANE=")
	})
	return override(env, "TMUX_TMPDIR="+folder)
}
