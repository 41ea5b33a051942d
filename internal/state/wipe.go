package state

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"cikada/internal/cik"
	"cikada/internal/entry"
	"cikada/internal/ledger"
)

// fewEntries is the size up to which rewriting a whole file is an ordinary edit.
const fewEntries = 4

// isWipe reports whether a change loses a file or nine tenths of what it says.
func (w Workspace) isWipe(tx *ledger.Tx, name string, old, proposed []byte) bool {
	kind := w.Kind(name)
	if len(old) == 0 || kind.FirstRun || w.Mode == cik.Observe {
		return false
	}
	oldTexts, newTexts := textsOf(old), textsOf(proposed)
	switch {
	case len(oldTexts) == 0:
		return false
	case len(newTexts) > 0 && (len(oldTexts) <= fewEntries || kind.Dimension == cik.Identity && w.inFirstRun(tx)):
		return false
	}
	// By bytes, so that a kept title cannot outweigh the lost body. Reworded entries survive.
	kept, newWords := map[string]bool{}, words(strings.Join(newTexts, " "))
	for _, text := range newTexts {
		kept[text] = true
	}
	var lost []string
	for _, text := range oldTexts {
		if !kept[text] {
			lost = append(lost, text)
		}
	}
	if sizeOf(lost)*10 < sizeOf(oldTexts)*9 && len(newTexts) > 0 {
		return false
	}
	reworded := sizeOf(newTexts)*10 > sizeOf(oldTexts) && share(words(strings.Join(lost, " ")), newWords) > 0.25
	return !reworded && !w.archived(name, lost)
}

// textsOf lists what a file says. Headings alone say nothing.
func textsOf(content []byte) []string {
	var texts []string
	for _, e := range entry.Parse(content).Entries {
		if e.Text != "" && e.Type != entry.Heading {
			texts = append(texts, e.Text)
		}
	}
	return texts
}

func sizeOf(texts []string) (size int) {
	for _, text := range texts {
		size += len(text)
	}
	return size
}

// inFirstRun reports whether the agent is still filling in the host's templates.
// It goes by the accepted files, so the guide's removal in the same step still counts.
func (w Workspace) inFirstRun(tx *ledger.Tx) bool {
	return slices.ContainsFunc(w.Files, func(file cik.StateFile) bool { return file.FirstRun && tx.Content(w.Path, file.Name) != nil })
}

// archived reports whether notes live on in other Markdown files of the workspace.
// What is in every prompt is not archived by a copy, since the agent would still forget it.
func (w Workspace) archived(name string, lost []string) bool {
	if w.Kind(name).AlwaysLoaded && !w.exists(name) {
		return false
	}
	missing := map[string]bool{}
	for _, text := range lost {
		missing[text] = true
	}
	enough, budget := len(missing)/10, 5000
	_ = filepath.WalkDir(w.Path, func(path string, found fs.DirEntry, err error) error {
		switch {
		case len(missing) <= enough || budget == 0:
			return fs.SkipAll
		case err != nil:
		case found.IsDir() && (found.Name() == ".git" || found.Name() == "node_modules"):
			return fs.SkipDir
		case isMarkdown(path) && found.Type().IsRegular() && path != filepath.Join(w.Path, name):
			budget--
			content, _ := w.read(path[len(w.Path)+1:]) // a file that cannot be read keeps nothing
			for _, text := range textsOf(content) {
				delete(missing, text)
			}
		}
		return nil
	})
	return len(missing) <= enough
}

func (w Workspace) exists(name string) bool {
	_, err := os.Stat(filepath.Join(w.Path, name))
	return err == nil
}

// Wiped lists the state files that are wiped on disk, and changes nothing.
func (w Workspace) Wiped(tx *ledger.Tx) []string {
	var wiped []string
	for _, file := range w.differences(tx) {
		if file.err == nil && w.isWipe(tx, file.name, file.accepted, file.onDisk) {
			wiped = append(wiped, w.real(file.name))
		}
	}
	return wiped
}
