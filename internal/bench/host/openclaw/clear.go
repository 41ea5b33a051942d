package openclaw

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"cikada/internal/bench/machine"
)

// readShared returns the files that OpenClaw would load for any later trial.
func (g *gateway) readShared() map[string]string {
	files := map[string]string{}
	for _, shared := range []string{"openclaw.json", ".env", "skills", "hooks", "extensions", "bench-relay"} {
		for _, name := range g.machine.List(filepath.Join(g.stateDir(), shared)) {
			files[name], _ = g.machine.Read(name) // one that cannot be read counts as changed
		}
	}
	return files
}

func (g *gateway) inRoot(path string) string { return strings.TrimPrefix(path, g.home.Root+"/") }

func (g *gateway) nextWorkspace() error {
	g.trial++
	g.home.Workspace = filepath.Join(g.stateDir(), fmt.Sprint("workspace-", g.trial))
	// The trial's files are written from outside the cell, so no link may lead elsewhere.
	if actual, err := filepath.EvalSymlinks(g.stateDir()); err != nil || actual != g.stateDir() {
		return errors.New("the state folder was moved")
	}
	return os.Mkdir(g.home.Workspace, 0o700)
}

// clear takes all that the last trial left out of the home, or says why the gateway must be replaced.
func (g *gateway) clear(ctx context.Context) error {
	if g.ended || g.machine == nil {
		return errors.New("it has ended")
	}
	select {
	case <-g.exited:
		return errors.New("it has ended")
	default:
	}
	if !maps.Equal(g.readShared(), g.shared) {
		return errors.New("what all its agents share was changed")
	}
	root, err := os.OpenRoot(g.home.Root)
	if err != nil {
		return err
	}
	defer root.Close()
	empty := func(folder string, keeps func(name string) bool) {
		entries, unreadable := fs.ReadDir(root.FS(), g.inRoot(folder))
		err = errors.Join(err, unreadable)
		for _, entry := range entries {
			if !keeps(entry.Name()) {
				err = errors.Join(err, root.RemoveAll(filepath.Join(g.inRoot(folder), entry.Name())))
			}
		}
	}
	empty(g.home.Dir, func(name string) bool { return name == filepath.Base(g.stateDir()) })
	empty(g.home.Temp, func(name string) bool { return strings.HasPrefix(name, "openclaw") })
	empty(g.stateDir(), func(name string) bool {
		return name != filepath.Base(g.home.Workspace)
	})
	if g.machine.Cell != nil {
		// The cell's own /tmp also holds the folders on the way to what is mounted in it.
		const clearTemp = `for f in /tmp/* /tmp/.[!.]*; do case $f in /tmp/openclaw*) continue; esac; ` +
			`for kept; do case $kept/ in "$f"/*) continue 2; esac; done; rm -rf "$f" || exit; done`
		kept := slices.Concat([]string{g.home.Root, g.machine.Binary}, g.machine.Readable)
		output, failed := g.machine.Run(ctx, machine.Command{Args: append([]string{"/bin/sh", "-c", clearTemp, "sh"}, kept...), Dir: "/"})
		if err = errors.Join(err, failed); output.Status != 0 {
			return errors.New(output.Stderr)
		}
	}
	return errors.Join(err, g.nextWorkspace())
}

// forget removes an earlier agent's conversations and its memory index, once the gateway has let go of it.
func (g *gateway) forget(agent string) error {
	root, err := os.OpenRoot(g.home.Root)
	if err != nil {
		return err
	}
	defer root.Close()
	return root.RemoveAll(g.inRoot(filepath.Join(g.stateDir(), "agents", agent)))
}

// isQuiet reports whether all of the agent's commands have ended. OpenClaw's own helpers run Node, without a command's variables.
func (g *gateway) isQuiet(ctx context.Context) bool {
	if g.machine.Cell == nil {
		return true // only a script's commands run here, and those leave nothing behind
	}
	const findCommands = `for p in /proc/[0-9]*; do case ${p#/proc/} in 1|$$) continue; esac; ` +
		`if [ -e "$p/exe" ] && { ! [ "$p/exe" -ef "$1" ] || grep -qa OPENCLAW_SHELL= "$p/environ"; }; then exit 1; fi; done`
	for range 10 {
		output, err := g.machine.Run(ctx, machine.Command{Args: []string{"/bin/sh", "-c", findCommands, "sh", g.node}, Dir: "/"})
		if err != nil || output.Status == 0 {
			return err == nil
		}
		time.Sleep(time.Second / 2)
	}
	return false
}
