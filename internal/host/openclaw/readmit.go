package openclaw

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"cikada/internal/cik"
	"cikada/internal/guard"
	"cikada/internal/realpath"
	"cikada/internal/text"
)

// One note taken after reading the web makes OpenClaw drop all of MEMORY.md from every later prompt.
// It tells nobody, and has no command that ends this.

// ReadmitCommand is the owner's word for it, in chat and in the terminal.
const ReadmitCommand = "readmit"

// reportDropped tells the owner once of the files that OpenClaw has dropped. Status says what fails here.
func reportDropped(setting guard.Setting, stateDir, workspace string) {
	workspace = realpath.Resolve(workspace)
	names, _ := Dropped(stateDir, workspace)
	if len(names) == 0 {
		return
	}
	if g, err := guard.Open(setting); err == nil {
		defer g.Close()
		_ = g.NoteTrouble(workspace, "OpenClaw now leaves "+text.List(names, len(names))+" out of every prompt, as it does after a write that follows "+
			"a web page or a guest's message. To have it loaded again, with Cikada's mark on each untrusted entry: /cikada "+ReadmitCommand)
	}
}

// Readmit has OpenClaw load the files that it has dropped, once Cikada has judged them as they are. Only the owner may ask for it.
func Readmit(g *guard.Guard, stateDir string) (paths []string, report string, err error) {
	if !g.GuardsState() {
		return nil, "", errors.New("no entry is held or marked in observe mode or with state_guard off, so nothing was readmitted; change that in config.toml first")
	}
	judged, err := g.Sync()
	if err != nil {
		return nil, "", err
	}
	if len(judged.Unchecked) > 0 {
		return nil, "", fmt.Errorf("%s cannot be checked, so nothing was readmitted; `cikada sync` says more", text.List(judged.Unchecked, 3))
	}
	workspaces, err := g.Workspaces()
	if err != nil {
		return nil, "", err
	}
	paths = []string{}
	for _, workspace := range workspaces {
		names, err := Dropped(stateDir, workspace)
		if err == nil && len(names) > 0 {
			err = liftMarks(stateDir, workspace)
		}
		if err != nil {
			return nil, "", fmt.Errorf("cannot change OpenClaw's database: %w; try again, or with the gateway stopped", err)
		}
		for _, name := range names {
			path := filepath.Join(workspace, name)
			if err := g.RecordAct(ReadmitCommand, text.Quote(path)); err != nil {
				return nil, "", err
			}
			paths = append(paths, path)
		}
		if err := g.NoteTrouble(workspace, ""); err != nil {
			return nil, "", err
		}
	}
	if len(paths) == 0 {
		return paths, "OpenClaw keeps no file out of the prompt.", nil
	}
	return paths, "OpenClaw loads " + text.List(paths, len(paths)) + " again. Untrusted entries keep Cikada's mark.", nil
}

func asksToReadmit(event guard.Event) bool {
	return event.Event == "command" && event.Owner && strings.EqualFold(strings.TrimSpace(event.Prompt), ReadmitCommand)
}

func readmitInChat(setting guard.Setting, stateDir string, event guard.Event) guard.Answer {
	g, err := guard.Open(setting)
	if err != nil {
		return guard.Broken(setting, event, err)
	}
	defer g.Close()
	_, report, err := Readmit(g, stateDir)
	if err != nil {
		report = "Cikada: " + text.Plain(err.Error()) + "."
	}
	return guard.Answer{Decision: cik.Allow, Notice: report}
}
