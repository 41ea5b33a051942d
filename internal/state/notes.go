package state

import (
	"path/filepath"
	"slices"
	"strings"

	"cikada/internal/gitnotes"
	"cikada/internal/ledger"
)

// Each git note in the workspace is a state file, named "git-notes://REPOSITORY:REF/OBJECT".

func (w Workspace) notesPrefix(repo string) string {
	relative, _ := filepath.Rel(w.Path, repo) // both are absolute
	return notePrefix + relative + ":"
}

// noteOf splits a note's name. No ref has a colon.
func (w Workspace) noteOf(name string) (repo, note string, isNote bool) {
	rest, isNote := strings.CutPrefix(name, notePrefix)
	if !isNote {
		return "", "", false
	}
	colon := strings.LastIndexByte(rest, ':')
	return filepath.Join(w.Path, rest[:max(colon, 0)]), rest[colon+1:], true
}

// surveyNotes gives each note its repository's stamp, and runs git only if that has changed.
func (w Workspace) surveyNotes(tx *ledger.Tx, s survey, repo string, known []ledger.File) {
	now := gitnotes.Stamp(repo)
	if now == "" {
		return
	}
	prefix := w.notesPrefix(repo)
	own := slices.DeleteFunc(slices.Clone(known), func(file ledger.File) bool { return !strings.HasPrefix(file.Name, prefix) })
	var emptyAt stamp
	if len(own) == 0 && tx.Mark("no notes in "+repo, &emptyAt) && emptyAt == now {
		return
	}
	if len(own) > 0 && !slices.ContainsFunc(own, func(file ledger.File) bool { return file.Stamp != now }) {
		for _, file := range own {
			s.stamps[file.Name] = now
		}
		return
	}
	notes, err := gitnotes.Read(repo)
	if err != nil {
		s.failed[prefix] = err
	} else if len(notes) == 0 {
		tx.SetMark("no notes in "+repo, now)
	}
	for note, content := range notes {
		s.stamps[prefix+note], s.notes[prefix+note] = now, content
	}
}

// onDisk returns a state file's content without running git again. The accepted content is known to be within the limits.
func (w Workspace) onDisk(s survey, name string, accepted []byte) (content []byte, err error) {
	if repo, _, isNote := w.noteOf(name); isNote {
		content, err = s.notes[name], s.failed[w.notesPrefix(repo)]
	} else {
		content, err = w.read(name)
	}
	if err == nil && !same(content, accepted) {
		if err = CheckLimits(name, content); err != nil {
			content = nil
		}
	}
	return content, err
}

// Repositories lists the git repositories in the workspace, and the one that it lies in.
func (w Workspace) Repositories() []string {
	var repos []string
	for folder := w.Path; folder != "/" && len(repos) == 0; folder = filepath.Dir(folder) {
		if w.exists(filepath.Join(folder, ".git")) {
			repos = append(repos, folder)
		}
	}
	w.Deep = true
	for _, path := range w.walk() {
		if filepath.Base(path) == ".git" {
			repos = appendNew(repos, filepath.Dir(path))
		}
	}
	return repos
}
