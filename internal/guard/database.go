package guard

import (
	"os"
	"slices"
	"strings"
	"syscall"

	"cikada/internal/realpath"
	"cikada/internal/sandbox"
)

// leavesToReading reports whether a change beyond the run's folders is SQLite's: it opens a database
// for writing even for a query, and falls back to reading.
func (s *session) leavesToReading(change sandbox.Change) bool {
	path := strings.TrimSuffix(strings.TrimSuffix(change.Path, "-wal"), "-shm")
	makesCompanion := change.Op == sandbox.Create && path != change.Path
	if change.Op != sandbox.Write && !makesCompanion {
		return false
	}
	file, err := realpath.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	var head [16]byte
	if _, err := file.ReadAt(head[:], 0); err != nil || string(head[:]) != "SQLite format 3\x00" {
		return false
	}
	// A reader needs the write-ahead log and its index to exist. Empty ones change nothing.
	if info, err := file.Stat(); makesCompanion && err == nil && int(info.Sys().(*syscall.Stat_t).Uid) == os.Geteuid() && s.ticket.Skill == "" && !s.isBeyond("read", path) {
		_ = realpath.Touch(change.Path, info.Mode().Perm()) // without it the query fails, and the owner is asked
	}
	if !slices.Contains(s.files.databases, path) && len(s.files.databases) < maxReported {
		s.files.databases = append(s.files.databases, path)
	}
	return true
}

// askForDatabases asks about those that were left to reading.
func (s *session) askForDatabases() {
	for _, path := range s.files.databases {
		_ = s.askLater(findingOn(s.accessTo("write", path))) // it was refused already
	}
}
