package zone

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"cikada/internal/secret"
)

// commonPrograms are run by the owner, the host or Cikada outside the sandbox, so a namesake would be too.
const commonPrograms = "cikada openclaw claude codex gemini opencode hermes git ssh scp sftp gpg gh node npm npx pnpm python python3 pip pip3 sh bash dash zsh env sudo su doas docker docker-compose podman " +
	"systemctl launchctl systemd-run crontab ls cat cp mv rm ln mkdir chmod grep sed awk find head tail less more which id ps kill lsof ss " +
	"tar make curl wget vi vim nano tmux screen brew apt apt-get osascript tailscale peekaboo obsidian shortcuts diskutil tmutil"

// guardPrograms covers the folders of a PATH, and those that a login shell adds to it.
func (m *Map) guardPrograms(path []string) {
	m.programs = strings.Fields(commonPrograms)
	for _, folder := range slices.Concat(path, []string{m.home + "/bin", m.home + "/.local/bin"}) {
		if !filepath.IsAbs(folder) {
			continue
		}
		m.programFolders = append(m.programFolders, m.links.Trace(folder, func(step string) {
			if _, taken := m.anchors[step]; !taken {
				m.anchors[step] = Rule{Path: step, Access: RunsLater, What: "on the way to your programs"}
			}
		}))
	}
}

// isCommonProgram includes those that would be lent one of the owner's credential stores.
func (m *Map) isCommonProgram(path string) bool {
	last := strings.LastIndexByte(path, '/')
	if last <= 0 || !slices.Contains(m.programFolders, path[:last]) {
		return false
	}
	return slices.Contains(m.programs, path[last+1:]) || slices.ContainsFunc(m.stores, func(store secret.Store) bool {
		return slices.Contains(store.Programs, path[last+1:]) && slices.ContainsFunc(store.Paths, exists)
	})
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
