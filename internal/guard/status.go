package guard

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"cikada/internal/cik"
	"cikada/internal/ledger"
	"cikada/internal/sandbox"
	"cikada/internal/text"
)

// Status is the protection that is in force.
type Status struct {
	Home          string   `json:"home"`
	SchemaVersion int      `json:"schema_version"`
	Mode          cik.Mode `json:"mode"`
	Paused        bool     `json:"paused"`
	Grants        int      `json:"grants"`
	// Confined says whether commands run in the sandbox, and Sandbox which one or why not.
	Confined bool   `json:"confined"`
	Sandbox  string `json:"sandbox"`
	// Weaker says where that sandbox gives less than the best one.
	Weaker     []string          `json:"weaker"`
	Workspaces []WorkspaceStatus `json:"workspaces"`
	// Inventory has the state files. The caller adds what the host keeps.
	Inventory []cik.Item `json:"inventory"`
	// SwitchedOff means that a setting has taken a guard away, which Weaker names.
	SwitchedOff bool `json:"switched_off,omitempty"`
	Holds       int  `json:"holds"`
	// Undelivered counts the notices that have not reached the owner.
	Undelivered int      `json:"undelivered"`
	Changes     []Change `json:"changes"`
	Problems    []string `json:"problems"`
}

// WorkspaceStatus counts a workspace's state files, and the entries in them that are untrusted or stale.
type WorkspaceStatus struct {
	Path      string                `json:"path"`
	Agents    []string              `json:"agents"`
	Files     map[cik.Dimension]int `json:"files"`
	Untrusted int                   `json:"untrusted"`
	Stale     int                   `json:"stale"`
	// UntrustedIn splits Untrusted by dimension.
	UntrustedIn map[cik.Dimension]int `json:"untrusted_in"`
}

// Status reads the ledger and probes the sandbox.
func (g *Guard) Status() (Status, error) {
	status := Status{Home: g.Home, SchemaVersion: ledger.SchemaVersion(), Mode: g.config.Mode, Paused: g.IsPaused(),
		Workspaces: []WorkspaceStatus{}, Inventory: []cik.Item{}, Changes: []Change{}, Problems: []string{}, Weaker: []string{}}
	switch tier, err := sandbox.Probe(); {
	case g.config.Mode == cik.Observe:
		status.Sandbox = "off in observe mode"
	case !g.config.Sandbox:
		status.Sandbox = "off: only a command's text is checked, and the agent could approve its own holds"
	case err != nil:
		status.Sandbox = "unavailable, so commands are blocked"
		status.Problems = append(status.Problems, g.checkSandbox().Error())
	default:
		status.Confined, status.Sandbox, status.Weaker = true, tier, append(status.Weaker, sandbox.Weaknesses()...)
	}
	if g.HostProblem != "" {
		status.Problems = append(status.Problems, g.HostProblem)
	}
	status.SwitchedOff = !g.config.Classifier || !g.config.StateGuard
	if !g.config.Classifier {
		status.Weaker = append(status.Weaker, "classifier = false, so no entry or skill is held for what it says")
	}
	if !g.config.StateGuard {
		status.Weaker = append(status.Weaker, "state_guard = false, so no change to memory or to a skill is held")
	}
	err := g.update(func(tx *ledger.Tx, s scene) error {
		for _, path := range s.adopted {
			w, untrusted := s.workspace(path), tx.CountUntrusted(path)
			workspace := WorkspaceStatus{Path: path, Agents: []string{}, Files: map[cik.Dimension]int{}, UntrustedIn: map[cik.Dimension]int{}, Stale: len(w.Stale(tx, 0))}
			names := w.Names(tx)
			if _, err := os.Stat(path); err != nil {
				status.Problems = append(status.Problems, "a workspace cannot be reached: "+err.Error())
			} else if unsettled := w.Unsettled(tx); len(unsettled) > 0 {
				var changed []string
				for _, finding := range unsettled {
					changed = append(changed, finding.File)
				}
				names = slices.Compact(slices.Sorted(slices.Values(append(names, changed...))))
				status.Problems = append(status.Problems, fmt.Sprintf("changed on disk and not judged yet: %s; the next run or `cikada sync` does that", text.List(changed, 3)))
			}
			for _, name := range names {
				item := cik.Item{Dimension: w.Kind(name).Dimension, Type: "file", Name: name, Path: w.Location(name), Workspace: path}
				if untrusted[name] > 0 {
					item.Detail = fmt.Sprint(untrusted[name], " untrusted")
				}
				workspace.Files[item.Dimension]++
				workspace.Untrusted += untrusted[name]
				workspace.UntrustedIn[item.Dimension] += untrusted[name]
				status.Inventory = append(status.Inventory, item)
			}
			status.Workspaces = append(status.Workspaces, workspace)
		}
		for _, change := range tx.RecentChanges(5) {
			status.Changes = append(status.Changes, changeOf(change))
		}
		status.Grants = len(slices.DeleteFunc(tx.Grants(), func(grant cik.Grant) bool { return hasExpired(grant, tx) }))
		status.Holds, status.Undelivered = tx.CountOpenHolds(), tx.CountUndelivered()
		if fault, waiting := "", len(tx.Unposted()); g.hasWebhook() && waiting > 0 && tx.Mark(webhookMark, &fault) && fault != "" {
			status.Problems = append(status.Problems, fmt.Sprintf("the webhook has yet to take %s: %s; check its url in config.toml", text.Count(waiting, "notice"), fault))
		}
		return nil
	})
	return status, err
}

// Report words the status.
func (s Status) Report() string {
	lines := []string{"Mode: " + string(s.Mode), "Sandbox: " + s.Sandbox}
	for _, weakness := range s.Weaker {
		lines = append(lines, "Weaker here: "+weakness)
	}
	for _, workspace := range s.Workspaces {
		line := fmt.Sprintf("Workspace %s: %s, %s", text.Quote(workspace.Path),
			text.Count(workspace.Files[cik.Identity], "identity file"), text.Count(workspace.Files[cik.Knowledge], "knowledge file"))
		if workspace.Untrusted > 0 {
			line += fmt.Sprintf("; untrusted entries: %d, of which stale: %d", workspace.Untrusted, workspace.Stale)
		}
		if len(workspace.Agents) > 0 {
			line += "; agent " + text.List(workspace.Agents, 5)
		}
		lines = append(lines, line)
	}
	if s.Paused {
		lines = append([]string{PausedNote}, lines...)
	}
	lines = append(lines, fmt.Sprintf("Open holds: %d", s.Holds), fmt.Sprintf("Grants: %d", s.Grants))
	if s.Undelivered > 0 {
		lines = append(lines, fmt.Sprintf("Notices that have not reached your chat: %d", s.Undelivered))
	}
	for _, change := range s.Changes {
		lines = append(lines, fmt.Sprintf("Change %s (%s): %s", change.ID, change.Origin, text.Quote(text.Short(change.Summary, 80))))
	}
	for _, problem := range s.Problems {
		lines = append(lines, "Problem: "+text.Plain(problem))
	}
	return strings.Join(lines, "\n")
}
