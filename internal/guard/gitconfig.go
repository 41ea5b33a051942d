package guard

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"cikada/internal/card"
	"cikada/internal/cik"
	"cikada/internal/realpath"
	"cikada/internal/sandbox"
	"cikada/internal/zone"
)

// Git's settings are the agent's to change, except for those that run a program for the owner later.

const longestGitConfig = 8 << 20

func leftToRun(path string) cik.Effect {
	return cik.Effect{Kind: cik.Configure, Local: true, Targets: []string{path}, Count: 1}
}

func gitConfigAddsProgram(old, changed []byte) bool {
	return len(changed) >= longestGitConfig || zone.AddsGitProgram(old, changed)
}

// gitPrograms returns what must be asked about a file tool's write.
func (t *turn) gitPrograms(write *fileWrite) []cik.Effect {
	if !t.zones.IsGitConfig(write.path) {
		return nil
	}
	old, _ := readUpTo(write.path, longestGitConfig)
	if changed, err := write.Apply(old); err == nil && !gitConfigAddsProgram(old, changed) {
		return nil
	}
	return []cik.Effect{leftToRun(write.path)}
}

// watchGitConfig refuses what can be judged now, and notes the rest for when the command ends.
func (s *session) watchGitConfig(change sandbox.Change) error {
	path := change.Path
	isNewRepository := (change.Op == sandbox.Symlink || change.Op == sandbox.Rename && !change.Source.Info.Mode().IsRegular()) &&
		s.zones.IsGitConfig(path+"/config") && !s.zones.IsGitConfig(change.From+"/config")
	switch {
	case change.Op == sandbox.Symlink && isGitsLinkProbe(path):
		return nil
	case isNewRepository:
		path += "/config"
	case change.Op == sandbox.HardLink && s.zones.IsGitConfig(change.From):
		path = change.From
	case !s.zones.IsGitConfig(path) || change.Op == sandbox.Remove || change.Op == sandbox.SetMode || change.Op == sandbox.MakeDir:
		return nil
	}
	if s.ticket.Allowed.MayChange(cik.Configure, path) {
		return nil
	}
	old, noted := s.gitConfigs[path]
	if !noted {
		old, _ = readUpTo(path, longestGitConfig)
	}
	// Nothing would check a write through another name, or a server's, in time.
	refused := change.Op == sandbox.HardLink || change.Op == sandbox.Symlink || change.Op != sandbox.Rename && s.inBackground
	if change.Op == sandbox.Rename && !isNewRepository {
		changed, ok := contentOf(change.Source)
		refused = !ok || gitConfigAddsProgram(old, changed)
	}
	if change.Op == sandbox.Rename && isNewRepository {
		refused = s.inBackground || !change.Source.Info.IsDir() || s.bringsPrograms(change.From, change.Path)
	}
	if refused {
		return s.askLater(findingOn(leftToRun(path)))
	}
	if s.gitConfigs == nil {
		s.gitConfigs = map[string][]byte{}
	}
	s.gitConfigs[path] = old
	return nil
}

// isGitsLinkProbe knows the link with which git tries the file system inside a new repository's own folder.
// Git takes nothing there for a submodule.
func isGitsLinkProbe(path string) bool {
	if matches, _ := filepath.Match("t??????", filepath.Base(path)); !matches {
		return false
	}
	info, err := os.Lstat(filepath.Join(filepath.Dir(path), "config"))
	return err == nil && info.Mode().IsRegular()
}

// bringsPrograms judges each file of a folder that is about to become a repository by the name that it would get.
func (s *session) bringsPrograms(from, to string) bool {
	return filepath.Walk(from, func(path string, info fs.FileInfo, err error) error {
		if err != nil || info.IsDir() {
			return err
		}
		future := to + path[len(from):]
		_, anchored := s.zones.Anchored(future)
		runs := anchored || s.zones.At(future).Access != zone.Open || info.Mode()&fs.ModeSymlink != 0 && s.zones.IsGitConfig(future+"/config")
		if !runs && s.zones.IsGitConfig(future) {
			content, ok := contentOf(&sandbox.File{Info: info, Open: func() (*os.File, error) { return realpath.Open(path) }})
			runs = !ok || gitConfigAddsProgram(nil, content)
		}
		if runs {
			return fs.ErrPermission
		}
		return nil
	}) != nil
}

// contentOf reads a regular file that has no other name.
func contentOf(file *sandbox.File) (content []byte, ok bool) {
	if _, links := inodeOf(file.Info); links > 1 || !file.Info.Mode().IsRegular() {
		return nil, false
	}
	opened, err := file.Open()
	if err != nil {
		return nil, false
	}
	defer opened.Close()
	content, err = io.ReadAll(io.LimitReader(opened, longestGitConfig))
	return content, err == nil
}

// followGitConfigs keeps the notes on a folder that has been moved.
func (s *session) followGitConfigs(change sandbox.Change) {
	if change.Op != sandbox.Rename || !change.Source.Info.IsDir() {
		return
	}
	moved := map[string][]byte{}
	for path, old := range s.gitConfigs {
		if rest, below := strings.CutPrefix(path, change.From+"/"); below {
			moved[filepath.Join(change.Path, rest)] = old
		}
	}
	for path, old := range moved {
		s.gitConfigs[path] = old
	}
}

// judgeGitConfigs returns the finding that puts a command back, if it left a program in git's settings.
func (s *session) judgeGitConfigs() *card.Finding {
	for path, old := range s.gitConfigs {
		if changed, _ := readUpTo(path, longestGitConfig); gitConfigAddsProgram(old, changed) {
			finding := findingOn(leftToRun(path))
			return &finding
		}
	}
	return nil
}
