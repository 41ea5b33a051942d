package state

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"cikada/internal/cik"
	"cikada/internal/entry"
	"cikada/internal/ledger"
)

// fewEntries is the size up to which rewriting a whole file is an ordinary edit.
const fewEntries = 4

// isWipe reports whether the change loses a file or nine tenths of what it says.
func (r *review) isWipe() bool {
	emptied := len(r.accepted.bytes) == 0
	switch {
	case len(r.old.bytes) == 0 || r.file.FirstRun || r.Mode == cik.Observe:
		return false
	case r.file.Scratch && (!emptied || !r.file.AlwaysLoaded):
		return false
	// A project's files come and go with its folder or branch. Their history stays.
	case r.file.Anywhere && r.accepted.bytes == nil && strings.Contains(r.name, "/"):
		return false
	case r.old.format != markdown:
		return emptied && len(r.old.Entries) > 0
	}
	oldTexts, newTexts := textsOf(r.old.Entries), textsOf(r.accepted.Entries)
	switch {
	case len(oldTexts) == 0:
		return false
	case len(newTexts) > 0 && (len(oldTexts) <= fewEntries || r.file.Dimension == cik.Identity && r.inFirstRun()):
		return false
	}
	// By bytes, so that a kept title cannot outweigh the lost body. Reworded entries survive.
	kept := r.accepted.texts()
	lost := slices.DeleteFunc(slices.Clone(oldTexts), func(text string) bool { return kept[text] })
	if sizeOf(lost)*10 < sizeOf(oldTexts)*9 && len(newTexts) > 0 {
		return false
	}
	reworded := sizeOf(newTexts)*10 > sizeOf(oldTexts) && share(stems(strings.Join(lost, " ")), stems(strings.Join(newTexts, " "))) > 0.15
	return !reworded && !r.archived(lost)
}

// textsOf lists what entries say. Headings alone say nothing.
func textsOf(entries []entry.Entry) []string {
	var texts []string
	for _, e := range entries {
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
// The guide's removal a moment ago still counts.
func (r *review) inFirstRun() bool {
	return slices.ContainsFunc(r.Files, func(file cik.StateFile) bool {
		if !file.FirstRun {
			return false
		}
		for version, err := range r.tx.Versions(r.Path, file.Name) {
			return err == nil && (version.After != nil || r.tx.Now.Sub(version.Time) < claimLife)
		}
		return r.tx.Content(r.Path, file.Name) != nil
	})
}

// archived reports whether notes live on in other Markdown files of the workspace.
// What is in every prompt is not archived by a copy, since the agent would still forget it.
func (r *review) archived(lost []string) bool {
	if r.file.AlwaysLoaded && !r.exists(r.name) {
		return false
	}
	missing := map[string]bool{}
	for _, text := range lost {
		missing[text] = true
	}
	enough, budget := len(missing)/10, 5000
	_ = filepath.WalkDir(r.Path, func(path string, found fs.DirEntry, _ error) error {
		switch {
		case len(missing) <= enough || budget == 0:
			return fs.SkipAll
		case found == nil:
		case found.IsDir() && (found.Name() == ".git" || found.Name() == "node_modules"):
			return fs.SkipDir
		case isMarkdown(path) && found.Type().IsRegular() && path != r.Location(r.name):
			budget--
			content, _ := r.read(path) // a file that cannot be read keeps nothing
			for _, text := range textsOf(entry.Parse(content).Entries) {
				delete(missing, text)
			}
		}
		return nil
	})
	return len(missing) <= enough
}

// Wiped lists the state files that are wiped on disk, and changes nothing.
func (w Workspace) Wiped(tx *ledger.Tx) []string {
	var wiped []string
	for _, file := range w.differences(tx) {
		r := w.review(tx, file.name, file.accepted, Author{})
		if r.accepted = w.parse(file.name, file.onDisk); file.err == nil && r.isWipe() {
			wiped = append(wiped, w.real(file.name))
		}
	}
	return wiped
}
