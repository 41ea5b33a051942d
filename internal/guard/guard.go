// Package guard joins the state guard, the gate and the sandbox.
//
// Handle takes one event from a host and gives one answer. Run carries out a command that
// an answer wrapped. The owner's acts are methods too: Adopt, Sync, Approve, Reject, Undo.
// Whatever fails, no consequential effect goes ahead.
package guard

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"cikada/internal/cik"
	"cikada/internal/config"
	"cikada/internal/effect"
	"cikada/internal/ledger"
	"cikada/internal/realpath"
	"cikada/internal/secret"
	"cikada/internal/state"
	"cikada/internal/zone"
)

// InsideVariable is set in every confined command. It explains a refusal; it enforces nothing.
const InsideVariable = "CIKADA_SANDBOX"

// Setting is where Cikada runs. All paths are absolute.
type Setting struct {
	UserHome, Home, Binary string
	Host                   cik.Host
}

// Guard is Cikada with its home open.
type Guard struct {
	Setting
	config config.Config
	ledger *ledger.Ledger
}

// Open opens a home that exists.
func Open(setting Setting) (*Guard, error) { return open(setting, ledger.Open) }

// Create opens a home, and makes it if it is missing.
func Create(setting Setting) (*Guard, error) { return open(setting, ledger.Create) }

func open(setting Setting, openLedger func(string) (*ledger.Ledger, error)) (*Guard, error) {
	g := &Guard{Setting: setting}
	var err error
	if g.config, err = config.Load(setting.Home); err == nil {
		g.ledger, err = openLedger(setting.Home)
	}
	if err != nil && os.Getenv(InsideVariable) != "" {
		return nil, errors.New("commands in the sandbox cannot use Cikada; only the owner can, from their own terminal or chat")
	}
	return g, err
}

// Close closes the home.
func (g *Guard) Close() error { return g.ledger.Close() }

// scene is the machine as one event or command sees it.
type scene struct {
	*Guard
	// adopted are the real paths of the adopted workspaces.
	adopted []string
	zones   *zone.Map
	// secrets are collected only when something leaves the machine or is shown.
	secrets func() *secret.Set
}

func (g *Guard) scene(adopted []string) scene {
	s := scene{Guard: g, adopted: adopted, zones: zone.New(zone.Layout{UserHome: g.UserHome, CikadaHome: g.Home, Binary: g.Binary,
		Host: g.Host, Workspaces: slices.Concat(adopted, g.Host.Workspaces), Readable: g.config.Readable})}
	s.secrets = sync.OnceValue(func() *secret.Set { return s.collectSecrets(nil) })
	return s
}

// update runs work in a transaction, with the scene as the ledger has it.
func (g *Guard) update(work func(*ledger.Tx, scene) error) error {
	return g.ledger.Update(func(tx *ledger.Tx) error { return work(tx, g.scene(tx.Workspaces())) })
}

func (s scene) workspace(path string) state.Workspace {
	return state.Workspace{Path: path, Files: s.Host.State, Mode: s.config.Mode, Zones: s.zones}
}

func (s scene) reader(dir string, environ []string) effect.Reader {
	return effect.Reader{Home: s.UserHome, Dir: dir, Environ: environ, Secrets: s.secrets, Bindings: s.config.Keys}
}

// reconcile judges a workspace's files. One that is gone altogether may only be unmounted, and is left alone.
func (s scene) reconcile(tx *ledger.Tx, workspace string, author state.Author, mayWipe func(string) bool) state.Result {
	if _, err := os.Stat(workspace); err != nil {
		return state.Result{}
	}
	return s.workspace(workspace).Reconcile(tx, author, mayWipe)
}

// onDisk is the author of changes that nobody claims.
var onDisk = state.Author{Actor: cik.Actor{Origin: cik.Outside}}

// checkWorkspace returns the real path of a folder that may be adopted.
func (g *Guard) checkWorkspace(path string) (string, error) {
	if !filepath.IsAbs(path) {
		return "", fmt.Errorf("the workspace must be an absolute path, not %q", path)
	}
	path = realpath.Resolve(path)
	if info, err := os.Stat(path); err == nil && !info.IsDir() {
		return "", fmt.Errorf("the workspace %q is a file; give the folder that holds the agent's files", path)
	}
	if realpath.Within(path, realpath.Resolve(g.Home)) {
		return "", fmt.Errorf("the workspace %q lies in Cikada's home, which the agent must not reach; set CIKADA_HOME to another folder", path)
	}
	return path, nil
}

// Adoption is what a workspace held when it was adopted.
type Adoption struct {
	Workspace string          `json:"workspace"`
	Files     int             `json:"files"`
	Findings  []state.Finding `json:"findings"`
	// Known means that it was adopted before, and was left as the ledger has it.
	Known bool `json:"known"`
}

// Adopt accepts a workspace as it stands and changes no file. Adopting one again accepts
// nothing new, or repeating a set-up would let in whatever was planted since.
func (g *Guard) Adopt(workspace string) (adoption Adoption, err error) {
	if adoption.Workspace, err = g.checkWorkspace(workspace); err != nil {
		return adoption, err
	}
	err = g.ledger.Update(func(tx *ledger.Tx) error {
		adoption.Known = slices.Contains(tx.Workspaces(), adoption.Workspace)
		tx.AddWorkspace(adoption.Workspace)
		adopted := g.scene(tx.Workspaces()).workspace(adoption.Workspace)
		if !adoption.Known {
			adopted.Adopt(tx)
		}
		adoption.Files, adoption.Findings = adopted.Inspect()
		return nil
	})
	return adoption, err
}

// Sync settles commands that were cut off, and reconciles every workspace with origin outside.
func (g *Guard) Sync() (result state.Result, err error) {
	if err := g.recover(); err != nil {
		return result, err
	}
	err = g.update(func(tx *ledger.Tx, s scene) error {
		for _, workspace := range s.adopted {
			result.Add(s.reconcile(tx, workspace, onDisk, nil))
		}
		return nil
	})
	return result, err
}
