package erase

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

//go:embed lancedb.js
var lanceScript string

const lancePlace = "LanceDB"

var errNoLibrary = errors.New("no library")

type lanceDB struct {
	dir         string
	nodeModules []string
}

// LanceDB is every table in a LanceDB folder. It counts rows, those of earlier versions too. A table that
// held the phrase loses all its earlier versions. The library runs unconfined, and is taken from the first
// of nodeModules in which it loads, so the agent must be able to write none of them.
func LanceDB(dir string, nodeModules []string) Store { return lanceDB{dir, nodeModules} }

func (l lanceDB) Find(ctx context.Context, phrase Phrase) ([]Copy, error) {
	return l.visit(ctx, phrase, false)
}

func (l lanceDB) Erase(ctx context.Context, phrase Phrase) ([]Copy, error) {
	return l.visit(ctx, phrase, true)
}

func (l lanceDB) visit(ctx context.Context, phrase Phrase, erase bool) ([]Copy, error) {
	if strings.Contains(l.dir, "://") {
		return []Copy{{Place: lancePlace, Path: l.dir, Advice: "this database is not on this computer; configure an eraser for it"}}, nil
	}
	dir, err := filepath.Abs(l.dir)
	if err != nil {
		return nil, err
	}
	files, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("cannot read the LanceDB folder: %w", err)
	}
	if !slices.ContainsFunc(files, func(file fs.DirEntry) bool { return strings.HasSuffix(file.Name(), ".lance") }) {
		return nil, nil
	}
	ctx, cancel := context.WithTimeout(ctx, eraserTime)
	defer cancel()
	for _, modules := range l.nodeModules {
		visit := &lanceVisit{dir: dir, phrase: phrase, erase: erase, seen: map[string]bool{}}
		if err := visit.run(ctx, filepath.Join(modules, "@lancedb", "lancedb")); !errors.Is(err, errNoLibrary) {
			return visit.copies(), err
		}
	}
	count, err := phrase.countFiles(ctx, dir)
	return []Copy{{Place: lancePlace, Path: dir, Count: count, Advice: l.installAdvice(dir)}}, err
}

func (l lanceDB) installAdvice(dir string) string {
	project := filepath.Dir(dir)
	if len(l.nodeModules) > 0 {
		project = filepath.Dir(l.nodeModules[0])
	}
	return fmt.Sprintf("Node or LanceDB's library is missing, so only uncompressed text was searched and nothing can be erased; "+
		"install Node, run `npm install @lancedb/lancedb` in %q, and forget again", project)
}

// run talks to the script. What the script prints on failure could quote a row, and is dropped.
func (v *lanceVisit) run(ctx context.Context, library string) error {
	node, err := exec.LookPath(cmp.Or(os.Getenv("CIKADA_HOST_NODE"), "node"))
	if err != nil {
		node, err = exec.LookPath("node")
	}
	library, _ = filepath.Abs(library)
	if _, missing := os.Stat(library); err != nil || missing != nil {
		return errNoLibrary
	}
	cmd := program(ctx, node, "--input-type=module", "--eval", lanceScript, "--", library, v.dir)
	cmd.Dir = "/"
	cmd.Env = slices.DeleteFunc(os.Environ(), func(setting string) bool { return strings.HasPrefix(setting, "NODE_") })
	input, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	output, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if cmd.Start() != nil {
		return cmp.Or(ctx.Err(), errNoLibrary)
	}
	err = v.converse(ctx, json.NewDecoder(output), json.NewEncoder(input))
	_ = cmd.Cancel()
	_ = cmd.Wait()
	if err = cmp.Or(ctx.Err(), err); err != nil {
		return fmt.Errorf("LanceDB at %q: %w", v.dir, err)
	}
	return nil
}
