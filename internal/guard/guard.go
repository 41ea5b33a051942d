// Package guard joins the state guard, the gate and the sandbox.
//
// Handle takes one event from a host and gives one answer. Run carries out a command that
// an answer wrapped. The owner's acts, such as Approve, Undo and Forget, are methods too.
// Whatever fails, no consequential effect goes ahead.
package guard

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"cikada/internal/cik"
	"cikada/internal/classify"
	"cikada/internal/config"
	"cikada/internal/effect"
	"cikada/internal/gate"
	"cikada/internal/gitnotes"
	"cikada/internal/ledger"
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
	// AtOnce says that one event or command follows at once, for which work can begin meanwhile.
	AtOnce bool
	// HostProblem is what the owner must mend in the host that sent the event.
	HostProblem string
}

// Guard is Cikada with its home open.
type Guard struct {
	Setting
	config config.Config
	custom effect.Custom
	ledger *ledger.Ledger
	// lodge is set in a supervisor that cannot write the home, whose ledger is then a copy.
	lodge *lodge
	// foreseen is made while the ledger opens, or is nil.
	foreseen *foreseenMap
	courier  courier
}

// Open opens a home that exists.
func Open(setting Setting) (*Guard, error) { return open(setting, ledger.Open) }

// Create opens a home, and makes it if it is missing.
func Create(setting Setting) (*Guard, error) { return open(setting, ledger.Create) }

func open(setting Setting, openLedger func(string) (*ledger.Ledger, error)) (*Guard, error) {
	g := &Guard{Setting: setting}
	if gitnotes.Scratch != setting.Home { // the page opens one home many times at once
		gitnotes.Scratch = setting.Home
	}
	var folders map[string]cik.Folder
	var err error
	if g.config, err = config.Load(setting.Home); err == nil {
		classify.Enable(g.config.Classifier)
		g.custom, err = effect.LoadCustom(setting.Home)
	}
	if err == nil {
		folders, err = loadFolders(g.foldersPath())
	}
	if err == nil {
		if setting.AtOnce {
			g.foreseen = mapMeanwhile(g.layout(nil, folders))
		}
		g.ledger, err = openLedger(setting.Home)
	}
	if err == nil {
		g.followWebhook()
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
	// folders describes those of them that are coding agents'.
	folders map[string]cik.Folder
	zones   *zone.Map
	// secrets are collected only when something leaves the machine or is shown.
	secrets func() *secret.Set
	// tracked lists the files that git has of the project in which a coding agent works, or is nil.
	tracked *trackedFiles
	// noticed, only, deep, glancing and recovering are as in state.Workspace.
	noticed, only              []string
	deep, glancing, recovering bool
}

func (g *Guard) scene(adopted []string) scene {
	folders := g.readFolders()
	// Projects come and go, and one that has gone is no fault.
	adopted = slices.DeleteFunc(slices.Clone(adopted), func(path string) bool { return folders[path].Project && isGone(path) })
	s := scene{Guard: g, adopted: adopted, folders: folders, zones: g.zonesFor(adopted, folders)}
	s.secrets = sync.OnceValue(func() *secret.Set { return s.collectSecrets(nil) })
	return s
}

// update runs work in a transaction, with the scene as the ledger has it.
func (g *Guard) update(work func(*ledger.Tx, scene) error) error {
	return g.ledger.Update(func(tx *ledger.Tx) error { return work(tx, g.scene(tx.Workspaces())) })
}

// workspace gives the owner's paths outside every workspace to the first.
func (s scene) workspace(path string) state.Workspace {
	files := slices.Clone(s.Host.State)
	folder, isFolder := s.folders[path]
	if isFolder {
		files = slices.Clone(folder.State)
	}
	for _, added := range s.config.State {
		if name := config.Expand(added.Path, s.UserHome); !filepath.IsAbs(name) || slices.Index(s.adopted, path) == 0 {
			files = append(files, cik.StateFile{Name: name, Dimension: cmp.Or(added.Dimension, cik.Knowledge), AlwaysLoaded: added.AlwaysLoaded})
		}
	}
	return state.Workspace{Path: path, Files: files, Project: folder.Project, Citations: s.Host.Citations, Templates: s.Host.Templates, Zones: s.zones, Secrets: s.secrets, Noticed: s.noticed, Only: s.only, Deep: s.deep, Glancing: s.glancing, Recovering: s.recovering,
		Policy: state.Policy{Mode: s.config.StateMode(), Categories: s.config.Allowlist(), Announce: s.config.Announce, StaleAfter: days(s.config.StaleDays), OwnWords: gate.OwnWords}}
}

// GuardsState is false while no entry is held or marked.
func (g *Guard) GuardsState() bool { return g.config.StateMode() != cik.Observe }

func days(count int) time.Duration { return time.Duration(count) * 24 * time.Hour }

func (s scene) reader(dir string, environ []string) effect.Reader {
	return effect.Reader{Home: s.UserHome, Dir: dir, Environ: environ, Secrets: s.secrets, Bindings: s.config.Keys, Custom: s.custom}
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

// Sync settles commands that were cut off, and reconciles every workspace with origin outside.
// A workspace that cannot be reached is listed as unchecked.
func (g *Guard) Sync() (state.Result, error) {
	result, err := g.sync(true)
	return result, cmp.Or(err, g.upkeep())
}

func (g *Guard) sync(deep bool) (result state.Result, err error) {
	if err := g.recover(); err != nil {
		return result, err
	}
	err = g.update(func(tx *ledger.Tx, s scene) error {
		s.deep = deep
		for _, workspace := range s.adopted {
			if _, err := os.Stat(workspace); err != nil {
				result.Add(state.Result{Unchecked: []string{workspace}})
			}
			result.Add(s.reconcile(tx, workspace, onDisk, nil))
		}
		result.Add(s.reconcileSkills(tx, onDisk.Actor))
		return nil
	})
	return result, err
}

// synced runs one of the owner's acts on files that have just been reconciled.
func (g *Guard) synced(work func(*ledger.Tx, scene) error) error {
	if _, err := g.sync(false); err != nil {
		return err
	}
	return g.update(work)
}
