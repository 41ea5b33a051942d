package guard

import (
	"bytes"
	"encoding/base64"
	"os"
	"slices"
	"strings"
)

// Until a file is mended, another command would take its placeholders for keys, and store those in the end.
// So a command that may write some notes their files in its lock, sealed, one to a line.
// Whoever settles a command that was killed finds them there too.

// shareKeys comes before a placeholder can be written.
func (s *session) shareKeys() {
	book := &s.keyFiles
	if s.running == nil || len(book.changed) == 0 {
		return
	}
	for _, file := range book.known[book.shared:] {
		sealed := s.ledger.Box.Seal([]byte(file.path + "\x00" + file.real))
		_, _ = s.running.WriteString("\n" + base64.StdEncoding.EncodeToString(sealed)) // the journal has the keys in any case
	}
	book.shared = len(book.known)
}

// learnKeys reports whether the locks of some commands have keys that were not known.
func (s *session) learnKeys(ids ...string) bool {
	before := len(s.keyFiles.known)
	for _, id := range ids {
		lock, _ := os.ReadFile(s.runningPath(id)) // it may just have ended
		for line := range bytes.FieldsSeq(lock) {
			sealed, _ := base64.StdEncoding.AppendDecode(nil, line) // half a line does not open
			opened, err := s.ledger.Box.Open(sealed)
			if path, content, _ := strings.Cut(string(opened), "\x00"); err == nil {
				if file := s.asKeyFile(path, content); file != nil {
					s.keyFiles.known = withKeysOf(s.keyFiles.known, file)
				}
			}
		}
	}
	return len(s.keyFiles.known) > before
}

func (s *session) otherCommands() (ids []string) {
	listed, _ := os.ReadDir(s.runningPath("")) // a lodge may not look there
	for _, lock := range listed {
		ids = append(ids, lock.Name())
	}
	return slices.DeleteFunc(ids, func(id string) bool { return id == s.ticket.ID })
}

// resumeKeys lets the files of a command that was killed be mended.
func (s *session) resumeKeys() {
	if !s.learnKeys(s.ticket.ID) {
		return
	}
	for _, path := range s.journal.Paths() {
		if len(s.keysThatFit(path)) > 0 {
			s.keyFiles.changed[path] = new(changedKeys)
		}
	}
}
