package guard

import (
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"cikada/internal/card"
	"cikada/internal/cik"
	"cikada/internal/effect"
	"cikada/internal/realpath"
	"cikada/internal/sandbox"
	"cikada/internal/secret"
	"cikada/internal/zone"
)

// No change may uncover a key, or give it a further host.

// changedKeys is what is known of a file that the command changed, in a place where there may be keys.
type changedKeys struct {
	// files have the keys that it has held, which must stay masked in it.
	files   []*keyFile
	hadKeys bool
	// store is set for a file that says where a store's program may go, and servers are what it said.
	store   *secret.Store
	servers []string
	// opened is when its last change began, and zero once that is mended.
	opened time.Time
	drafts []*draft
}

// watchKeys refuses what can be judged now, and returns the act with what must follow it.
func (s *session) watchKeys(by sandbox.Process, change sandbox.Change, act sandbox.Act) (sandbox.Act, error) {
	if change.Op == sandbox.SetMode || change.Op == sandbox.MakeDir {
		return act, nil
	}
	if err := s.mendBefore(change); err != nil {
		return nil, err
	}
	if err := s.mayCarryKeys(change); err != nil {
		return nil, err
	}
	if change.Op != sandbox.Remove && !s.ticket.Allowed.MayChange(cik.Configure, change.Path) && s.wouldInheritKeys(change.Path) {
		return nil, s.askLater(findingOn(leftToRun(change.Path)))
	}
	s.noteKeys(by, change.From)
	changed := s.noteKeys(by, change.Path)
	if changed == nil || changed.store != nil {
		return act, nil
	}
	if change.Op != sandbox.Write {
		changed.dropDrafts(func(*draft) bool { return true })
	}
	changed.opened = time.Now()
	s.shareKeys()
	if s.mendSoon(); change.Op != sandbox.Rename {
		return act, nil
	}
	return func() (fs.FileInfo, error) {
		created, err := act()
		s.mendKeys(change.Path, false)
		return created, err
	}, nil
}

// mendBefore has the call made again if a file that it found has been replaced.
func (s *session) mendBefore(change sandbox.Change) error {
	paths := []string{change.From, change.Path}
	if change.Source != nil && change.Source.Info.IsDir() {
		paths = slices.DeleteFunc(slices.Collect(maps.Keys(s.keyFiles.changed)), func(path string) bool { return !realpath.Within(path, change.From) })
	}
	for _, path := range paths {
		switch state := s.mendKeys(path, false); {
		case state == replaced:
			return sandbox.ErrAgain
		case state == unmendable && change.From != "" && realpath.Within(path, change.From):
			return s.refuseStore(path)
		}
	}
	return nil
}

// noteKeys is told of a path before it changes. It returns nil for one where no key is masked and no server is named.
func (s *session) noteKeys(by sandbox.Process, path string) *changedKeys {
	if path == "" {
		return nil
	}
	changed, rule := s.keyFiles.changed[path], s.zones.At(path)
	if _, ok := s.zones.KeyPlaceOf(path); ok || rule.Masked {
		if changed == nil {
			changed = new(changedKeys)
			s.keyFiles.changed[path] = changed
		}
	} else if changed == nil && rule.Access == zone.Credential && rule.Store.Lending == secret.AsItIs && rule.Store.NamesServers(path) && !s.mayUncover(path) {
		content, _ := readUpTo(path, secret.MaxToolFile)
		s.keyFiles.changed[path] = &changedKeys{store: rule.Store, servers: secret.ServersIn(string(content))}
		s.watched.add(rule.Store.Keys(path, string(content))...)
	}
	file := s.keyFileAt(path)
	if rule.Masked {
		file = s.loginFile(path)
	}
	if file == nil || s.isCommandsOwn(file) {
		return changed
	}
	changed.hadKeys = true
	s.keyFiles.known = withKeysOf(s.keyFiles.known, file)
	// A tool's own program has the keys anyway, and may lay its settings out as it likes.
	if file.Tool != "" && s.isToolsOwn(by, file) && changed.opened.IsZero() && s.mendKeys(path, false) != unmendable {
		changed.files = nil
	} else {
		changed.files = withKeysOf(changed.files, file)
	}
	return changed
}

// isCommandsOwn reports whether a command made a file with keys that it had anyway.
func (s *session) isCommandsOwn(file *keyFile) bool {
	changed := s.keyFiles.changed[file.path]
	return s.madeHere(file.path) && (changed == nil || !changed.hadKeys) &&
		!slices.ContainsFunc(file.keys, func(key fileKey) bool { return isAmongKeys(key, file.KeyPlace, s.keyFiles.known) })
}

func isAmongKeys(key fileKey, place zone.KeyPlace, files []*keyFile) bool {
	return slices.ContainsFunc(files, func(file *keyFile) bool {
		return file.KeyPlace == place && slices.ContainsFunc(file.keys, func(other fileKey) bool { return other.spelled == key.spelled })
	})
}

// withKeysOf adds a file unless each of its keys is there already.
func withKeysOf(files []*keyFile, file *keyFile) []*keyFile {
	if slices.ContainsFunc(file.keys, func(key fileKey) bool { return !isAmongKeys(key, file.KeyPlace, files) }) {
		return append(files, file)
	}
	return files
}

// loginFile lets an approved change fill a file such as ~/.npmrc. A login may be encoded there, so its key is what differs in its line.
func (s *session) loginFile(path string) *keyFile {
	if !s.mayUncover(path) {
		return nil
	}
	content, _ := readUpTo(path, secret.MaxToolFile)
	masked, _ := s.maskLogins(path)
	lines, shown := strings.Split(string(content), "\n"), strings.Split(masked, "\n")
	file := &keyFile{path: path}
	for i := 0; i < len(lines) && len(lines) == len(shown); i++ {
		from, to := shown[i], lines[i]
		for from != "" && to != "" && from[0] == to[0] {
			from, to = from[1:], to[1:]
		}
		for from != "" && to != "" && from[len(from)-1] == to[len(to)-1] {
			from, to = from[:len(from)-1], to[:len(to)-1]
		}
		if from != "" {
			file.keys = append(file.keys, fileKey{spelled: to, standIn: from})
		}
	}
	return file
}

// mayUncover reports whether the owner approved a change to a file, or that it is read as it is.
func (s *session) mayUncover(path string) bool {
	return s.ticket.Allowed.MayChange(cik.Configure, path) || s.ticket.Allowed.MayRead(path)
}

// judgeKeyFiles returns the finding that puts a command back, if it uncovered a key or gave one a further host.
func (s *session) judgeKeyFiles(isOver bool) (finding *card.Finding) {
	for _, path := range slices.Sorted(maps.Keys(s.keyFiles.changed)) {
		switch changed := s.keyFiles.changed[path]; {
		case changed.store != nil && changed.namesFurtherServer(path):
			finding = new(findingOn(leftToRun(path)))
		case s.mendKeys(path, isOver) == unmendable:
			finding = new(disclosureOf(s.homely(path), path))
		}
	}
	return finding
}

func (c *changedKeys) namesFurtherServer(path string) bool {
	content, _ := readUpTo(path, largestMended)
	return slices.ContainsFunc(secret.ServersIn(string(content)), func(server string) bool {
		return !slices.Contains(c.servers, server) && !effect.IsAmong(strings.TrimPrefix(server, "*."), c.store.Domains())
	})
}

// mayCarryKeys asks before a key gets a name under which it would not be masked.
func (s *session) mayCarryKeys(change sandbox.Change) error {
	if change.From == "" || s.ticket.Allowed.MayRead(change.From) || s.zones.At(change.From).Access == zone.Credential {
		return nil
	}
	for _, file := range s.keyFilesAt(change.From) {
		if s.exposes(file, change.Path+file.path[len(change.From):], file.real) {
			return s.askLater(disclosureOf(s.homely(file.path), change.From))
		}
		if change.Op == sandbox.HardLink {
			return syscall.EPERM // as on a disk without them, so that an editor makes its backup in another way
		}
	}
	return nil
}

// keyFilesAt returns the files with masked keys at a path or below it, but for those that the command made itself.
func (s *session) keyFilesAt(root string) (files []*keyFile) {
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case entry.IsDir() && !s.zones.MayHoldKeyFiles(path):
			return fs.SkipDir
		case entry.Type().IsRegular():
			if file := s.keyFileAt(path); file != nil && len(file.keys) > 0 && !s.isCommandsOwn(file) {
				files = append(files, file)
			}
		}
		return nil //nolint:nilerr // what cannot be listed cannot be read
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
