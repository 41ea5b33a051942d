package guard

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"cikada/internal/realpath"
)

// withOwnTmux points tmux at a server of the command's standing, which is confined like the command that starts it.
func (s *session) withOwnTmux(env []string) []string {
	own := s.standing()
	// The owner can give a skill the agent's server.
	if s.skills.limits != nil && s.covers(s.skills.limits.allowed.Write, realpath.Resolve(tmuxFolder(standing{Run: own.Run}))) {
		own.Skills = nil
	}
	folder := tmuxFolder(own)
	if len(s.ticket.Programs) > 0 || strings.Contains(s.ticket.line(), "tmux") {
		_ = os.Mkdir(folder, 0o700) // without it tmux tries the owner's server, and is refused
	}
	env = slices.DeleteFunc(env, func(variable string) bool {
		return strings.HasPrefix(variable, "TMUX=") || strings.HasPrefix(variable, "TMUX_PANE=")
	})
	return override(env, "TMUX_TMPDIR="+folder)
}

func tmuxFolder(of standing) string {
	return filepath.Join(os.TempDir(), fmt.Sprint("cikada-tmux-", os.Getuid(), of.shortName()))
}
