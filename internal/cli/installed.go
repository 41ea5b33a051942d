package cli

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"cikada/internal/audit/target"
	"cikada/internal/host/openclaw/install"
	"cikada/internal/host/openclaw/stores"
)

// otherHomes are where other hosts keep their skills and settings, under the home.
var otherHomes = []string{".agents/skills", ".claude", ".codex", ".gemini", ".hermes", ".config/opencode"}

// findInstalled adds the workspaces, skills, hooks and settings of this machine's agents.
func (a *app) findInstalled(ctx context.Context, found *scanned, excludes []string) error {
	setting, host, err := a.locate()
	if err != nil {
		return err
	}
	folders := append([]string{host.StateDir}, host.Host.Workspaces...)
	items, _ := stores.Inventory(host, existing(host.Host.Workspaces)) // addJobs reports what bears on a scan
	for _, item := range items {
		if item.Type == "skill" {
			folders = append(folders, item.Path)
		}
	}
	for _, name := range otherHomes {
		folders = append(folders, filepath.Join(setting.UserHome, name))
	}
	folders = append(folders, a.agentFolders(machineOf(setting))...)
	seen := map[string]bool{}
	folders = slices.DeleteFunc(folders, func(folder string) bool {
		entries, _ := os.ReadDir(folder)
		again := seen[folder]
		seen[folder] = true
		return len(entries) == 0 || again
	})
	if len(folders) == 0 {
		return errors.New("no agent was found on this machine; give the path of a skill or workspace")
	}
	for _, folder := range folders {
		found.add(ctx, folder, excludes)
	}
	return nil
}

// addJobs adds the host's jobs to each target that is one of its state folders.
func (s *scanned) addJobs() {
	for i, place := range s.Places {
		if place.Kind != target.Workspace || len(existing([]string{filepath.Join(place.Dir, "openclaw.json")})) == 0 {
			continue
		}
		host, _ := install.Locate(func(name string) string {
			return map[string]string{"HOME": os.Getenv("HOME"), "OPENCLAW_STATE_DIR": place.Dir}[name]
		})
		s.Places[i].Extra = stores.JobFiles(host)
	}
}
