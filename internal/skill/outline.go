package skill

import (
	"encoding/binary"
	"hash/fnv"
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"

	"cikada/internal/realpath"
)

// Outline changes whenever a skill comes or goes in some roots, or the manifest of one of the known folders changes.
// It takes one call for each skill. Like a Stamp, it is empty while a change is too new.
func Outline(roots, folders []string, now time.Time) string {
	hash, settled, met := fnv.New128a(), true, map[string]bool{}
	var line []byte
	add := func(path string) (exists bool) {
		var stat unix.Stat_t
		exists = unix.Stat(path, &stat) == nil
		settled = settled && now.Sub(time.Unix(stat.Ctim.Unix())) >= settling
		line = append(append(line[:0], path...), 0)
		for _, number := range [...]int64{int64(stat.Ino), stat.Size, stat.Mtim.Nano(), stat.Ctim.Nano()} {
			line = binary.AppendVarint(line, number)
		}
		hash.Write(line)
		return exists
	}
	for _, root := range roots {
		add(root)
		met[root], met[realpath.Resolve(root)] = true, true
	}
	for _, folder := range folders {
		if !add(folder + "/" + Manifest) {
			add(folder)
		}
		// A group may gain a skill. What lies above a linked one does not matter.
		var groups []string
		for group := filepath.Dir(folder); !met[group] && isBelowAny(group, met); group = filepath.Dir(group) {
			groups = append(groups, group)
		}
		for _, group := range groups {
			add(group)
			met[group] = true
		}
	}
	if !settled {
		return ""
	}
	return digest(string(hash.Sum(nil)))[:32]
}

func isBelowAny(path string, folders map[string]bool) bool {
	for ; path != "/" && path != "."; path = filepath.Dir(path) {
		if folders[path] {
			return true
		}
	}
	return false
}
