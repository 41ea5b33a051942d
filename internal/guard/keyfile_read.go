package guard

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"cikada/internal/cik"
	"cikada/internal/effect"
	"cikada/internal/ledger"
	"cikada/internal/proxy"
	"cikada/internal/sandbox"
	"cikada/internal/secret"
	"cikada/internal/text"
)

// keyBook is what a session knows of files with keys.
type keyBook struct {
	// seen spares the search of a file that has not changed, since git reads its settings at each start.
	seen map[string]sighting
	// held are those whose placeholders work for the command, and given those of them that it read itself.
	held, given []*keyFile
	// unexplained were read by a program that may not have wanted their keys, and none of those has been sent.
	unexplained []string
	// known are those whose placeholders it may write, and changed has each file that it could write them to.
	known         []*keyFile
	changed       map[string]*changedKeys
	isMendingSoon bool
	// shared counts those of known that other commands can learn.
	shared int
}

type sighting struct {
	info fs.FileInfo
	file *keyFile
}

func (s *session) keyFileAt(path string) *keyFile {
	if _, ok := s.zones.KeyPlaceOf(path); !ok {
		return nil
	}
	info, err := os.Lstat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() > secret.MaxToolFile {
		return nil
	}
	last, known := s.keyFiles.seen[path]
	_, changed := s.keyFiles.changed[path]
	if known && !changed && os.SameFile(info, last.info) && changeTime(info) == changeTime(last.info) {
		return last.file
	}
	last.info = info
	for range mostAttempts {
		onDisk, _ := readUpTo(path, secret.MaxToolFile+1)
		content, _ := s.withKeys(path, string(onDisk)) // a placeholder that is not mended yet is no key
		if last.file != nil && last.file.real == content {
			break
		}
		if last.file = s.asKeyFile(path, content); last.file == nil || len(last.file.keys) == 0 {
			break
		}
		// It may be another command's, or that one may have mended it meanwhile.
		s.learnKeys(s.otherCommands()...)
	}
	s.keyFiles.seen[path] = last
	return last.file
}

// lendKeys returns what is read in place of a file with keys, or nil if it is read as it is.
func (s *session) lendKeys(by sandbox.Process, path string, isRemoved bool) error {
	if _, ok := s.zones.KeyPlaceOf(path); !ok {
		return nil
	}
	// What is at the path of a removed file says nothing of the one that the command holds.
	if isRemoved {
		return s.refuseStore(path)
	}
	file := s.keyFileAt(path)
	if file == nil || file.Store == nil && s.isToolsOwn(by, file) {
		return nil
	}
	isNew := !slices.Contains(s.keyFiles.given, file)
	if isNew {
		s.keyFiles.given = append(s.keyFiles.given, file)
	}
	switch isGuest := s.ticket.By.Origin == cik.Guest; {
	case len(file.unmasked) == 0:
	case isGuest && file.isStartUp:
		file = s.maskedFully(*file)
	case isGuest:
		return s.refuseStore(path)
	case !file.isStartUp:
		s.noteToolLoan(file)
	case isNew:
		s.watched.add(file.unmasked...) // like those of the environment
	}
	if len(file.keys) == 0 || s.reachesUnread(file) {
		return nil
	}
	if isNew {
		s.holdKeys(file)
		s.keyFiles.known = withKeysOf(s.keyFiles.known, file)
		s.shareKeys()
		s.mendSoon() // a shell opens the file that it writes before the one that is read
	}
	if isNew && !file.isStartUp && file.Store == nil || isArchiver(by.Program()) {
		s.keyFiles.unexplained = append(s.keyFiles.unexplained, path)
	}
	return sandbox.Editable{Substitute: sandbox.Substitute(file.masked), Take: func(opened *os.File) { s.takeDraft(path, &draft{opened, file.masked}) }}
}

func isArchiver(program string) bool {
	return slices.Contains(strings.Fields("cp gnucp install tar bsdtar zip 7z rsync scp restic rclone"), filepath.Base(program))
}

// isToolsOwn reports whether a process is the installed program that a file's folder is named after, or a script that the owner gave the file to.
func (s *session) isToolsOwn(by sandbox.Process, file *keyFile) bool {
	if s.ticket.By.Origin == cik.Guest || file.isStartUp {
		return false
	}
	if limits := s.skills.limits; limits != nil && s.covers(limits.allowed.Read, file.path) {
		return true
	}
	names := slices.DeleteFunc(secret.ProgramsOf(file.Tool), isInterpreter)
	return s.isOneOf(by, names) && s.steering(by) == ""
}

// reachesUnread reports whether a store's program needs its keys for a host that the proxy passes without a look.
func (s *session) reachesUnread(file *keyFile) bool {
	return file.Store != nil && file.Store.Lending == secret.Masked && slices.ContainsFunc(s.config.Proxy.Pinned, func(host string) bool {
		return slices.ContainsFunc(file.keys, func(key fileKey) bool {
			return effect.IsAmong(host, key.Homes()) || s.reader("", nil).BelongsAt(key.Known, addressOf(host))
		})
	})
}

// holdKeys has a file's placeholders watched, and filled in where they belong. A guest's stand for nothing.
func (s *session) holdKeys(file *keyFile) {
	var watched []secret.Known
	for _, key := range file.keys {
		watched = append(watched, key.Known, key.As(key.standIn))
	}
	if s.watched.add(watched...); s.ticket.By.Origin != cik.Guest {
		s.keyFiles.held = append(s.keyFiles.held, file)
	}
}

// fileKeys returns the keys of files whose placeholders the command may use, and which carries says it sends.
func (w *wire) fileKeys(carries func(proxy.Key) bool) (keys []hiddenKey) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	for _, file := range w.keyFiles.held {
		for _, key := range file.keys {
			if carries(key.Key) {
				keys = append(keys, key.hiddenKey)
				w.keyFiles.unexplained = slices.DeleteFunc(w.keyFiles.unexplained, func(path string) bool { return path == file.path })
			}
		}
	}
	return keys
}

// keyFilesMark has the files whose placeholders the agent has seen lately, and may type into a later command.
const keyFilesMark = "key files"

func rememberKeyFiles(tx *ledger.Tx, files ...*keyFile) {
	const most = 32
	if len(files) == 0 {
		return
	}
	paths := recentKeyFiles(tx)
	known := len(paths)
	for _, file := range files {
		if len(file.keys) > 0 && !slices.Contains(paths, file.path) {
			paths = append(paths, file.path)
		}
	}
	if len(paths) > known {
		tx.SetMark(keyFilesMark, paths[max(len(paths)-most, 0):])
	}
}

func recentKeyFiles(tx *ledger.Tx) (paths []string) {
	tx.Mark(keyFilesMark, &paths)
	return paths
}

// holdRecentKeys leaves out a skill's script, which has only the files that it may read.
func (s *session) holdRecentKeys(paths []string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, path := range paths {
		if file := s.keyFileAt(path); file != nil && s.skills.limits == nil && !slices.Contains(s.keyFiles.held, file) {
			s.holdKeys(file)
		}
	}
}

// reportKeyFiles tells the model why a key that it printed or copied is not the real one.
func (s *session) reportKeyFiles(tx *ledger.Tx) {
	rememberKeyFiles(tx, s.keyFiles.given...)
	if paths := slices.Compact(slices.Sorted(slices.Values(s.keyFiles.unexplained))); len(paths) > 0 {
		s.notes = append(s.notes, "Cikada gave this command placeholders for the keys in "+text.List(resolveAll(paths, s.homely), 3)+
			". They work in your commands' requests to each key's own service, but a copy or archive outside the file's folder has no keys."+
			" The owner can list a file as `readable` in Cikada's config.toml.")
	}
	s.keyFiles.unexplained = nil
}
