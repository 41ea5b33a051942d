package guard

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"cikada/internal/card"
	"cikada/internal/cik"
	"cikada/internal/effect"
	"cikada/internal/realpath"
	"cikada/internal/sandbox"
	"cikada/internal/secret"
	"cikada/internal/zone"
)

// A program that read a file with placeholders writes them back with its other settings, so the keys are put in again.
// No change may uncover a key, or give it a further host.

// earlierKeys is a file as it was before the command changed it.
type earlierKeys struct {
	file *keyFile
	// store is set for a file that says where a store's program may go, and servers are what it said.
	store   *secret.Store
	servers []string
}

// writerPatience is how long a program may take from opening its settings to having written them.
const writerPatience = time.Second

// watchKeys refuses what can be judged now, and returns the act with what must follow it.
func (s *session) watchKeys(change sandbox.Change, act sandbox.Act) (sandbox.Act, error) {
	if change.Op == sandbox.SetMode || change.Op == sandbox.MakeDir {
		return act, nil
	}
	if err := s.mayCarryKeys(change); err != nil {
		return nil, err
	}
	if change.Op != sandbox.Remove && !s.ticket.Allowed.MayChange(cik.Configure, change.Path) && s.wouldInheritKeys(change.Path) {
		return nil, s.askLater(findingOn(leftToRun(change.Path)))
	}
	s.noteKeys(change.From)
	if s.noteKeys(change.Path); s.keyFiles.before[change.Path] == nil || change.Op == sandbox.Remove {
		return act, nil
	}
	if change.Op == sandbox.Rename {
		return func() (fs.FileInfo, error) {
			created, err := act()
			s.mendKeys(change.Path)
			return created, err
		}, nil
	}
	// The command may run on for days, and the owner's own programs need the file meanwhile.
	time.AfterFunc(writerPatience, func() {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		s.mendKeys(change.Path)
	})
	return act, nil
}

func (s *session) noteKeys(path string) {
	if _, noted := s.keyFiles.before[path]; noted || path == "" || s.ticket.Allowed.MayChange(cik.Configure, path) {
		return
	}
	if file := s.keyFileAt(path); file != nil && len(file.keys) > 0 {
		s.keyFiles.before[path] = &earlierKeys{file: file}
	} else if rule := s.zones.At(path); rule.Access == zone.Credential && rule.Store.Lending == secret.AsItIs && rule.Store.NamesServers(path) {
		content, _ := readUpTo(path, secret.MaxToolFile)
		s.keyFiles.before[path] = &earlierKeys{store: rule.Store, servers: secret.ServersIn(string(content))}
		s.watched.add(rule.Store.Keys(path, string(content))...)
	}
}

// mendKeys puts the keys back into a changed file, and reports whether that file is as safe as it was.
func (s *session) mendKeys(path string) (isSafe bool) {
	const largest = 64 << 20
	earlier := s.keyFiles.before[path]
	content, size := readUpTo(path, largest)
	if earlier.file == nil {
		return !slices.ContainsFunc(secret.ServersIn(string(content)), func(server string) bool {
			return !slices.Contains(earlier.servers, server) && !effect.IsAmong(strings.TrimPrefix(server, "*."), earlier.store.Domains())
		})
	}
	filled := earlier.file.fill(string(content))
	if size > largest || s.exposes(earlier.file, path, filled) {
		return false
	}
	info, err := os.Lstat(path)
	if filled == string(content) || err != nil {
		return true
	}
	// A new file takes its place, since the command may still have the old one open.
	_, err = realpath.Replace(path, content, []byte(filled), info.Mode().Perm())
	delete(s.files.saved, path)
	return err == nil
}

// judgeKeyFiles returns the finding that puts a command back, if it uncovered a key or gave one a further host.
func (s *session) judgeKeyFiles() *card.Finding {
	for path := range s.keyFiles.before {
		if !s.mendKeys(path) {
			return new(findingOn(leftToRun(path)))
		}
	}
	return nil
}

// mayCarryKeys asks before a key gets a name under which it would not be masked.
func (s *session) mayCarryKeys(change sandbox.Change) error {
	if change.From == "" || s.ticket.Allowed.MayRead(change.From) || s.zones.At(change.From).Access == zone.Credential {
		return nil
	}
	carried := s.keyFilesAt(change.From)
	for path, earlier := range s.keyFiles.before {
		if realpath.Within(path, change.From) && earlier.file != nil && !s.mendKeys(path) {
			return s.refuseStore(path)
		}
	}
	for _, file := range carried {
		if s.exposes(file, change.Path+file.path[len(change.From):], file.real) || change.Op == sandbox.HardLink {
			return s.askLater(disclosureOf(s.homely(file.path), change.From))
		}
	}
	return nil
}

// keyFilesAt returns the files with masked keys at a path or below it, but for those that the command made itself.
func (s *session) keyFilesAt(root string) (files []*keyFile) {
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error { // what cannot be listed cannot be read
		switch {
		case err != nil:
		case entry.IsDir() && !s.zones.MayHoldKeyFiles(path):
			return fs.SkipDir
		case entry.Type().IsRegular():
			if file := s.keyFileAt(path); file != nil && len(file.keys) > 0 && (s.keyFiles.before[path] != nil || !s.madeHere(path)) {
				files = append(files, file)
			}
		}
		return nil
	})
	return files
}

// wouldInheritKeys reports whether a program at a path would be taken for a tool's own, and so read its keys as they are.
func (s *session) wouldInheritKeys(program string) bool {
	return slices.ContainsFunc(s.zones.ToolFolders(program), func(folder string) bool {
		files, _ := filepath.Glob(folder + ".*") // a name that is no pattern fits nothing
		return slices.ContainsFunc(append(files, folder), func(path string) bool {
			return slices.ContainsFunc(s.keyFilesAt(path), func(file *keyFile) bool { return file.Tool != "" && !file.isStartUp })
		})
	})
}
