package zone

import (
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// namesPerRule bounds the search below one rule, which may cover a browser's profile or a whole package.
const namesPerRule = 300

// UnderAnyName is like At, but gives a file with several names the strictest rule among them.
// The agent can make no such link; the owner's tools may have.
func (m *Map) UnderAnyName(path string) Rule {
	strictest := m.At(path)
	file, err := os.Lstat(path)
	if err != nil || !file.Mode().IsRegular() || file.Sys().(*syscall.Stat_t).Nlink < 2 {
		return strictest
	}
	for root, rule := range m.rules {
		if rule.System || rule.Access <= strictest.Access {
			continue
		}
		budget := namesPerRule
		_ = filepath.WalkDir(root, func(other string, entry fs.DirEntry, _ error) error {
			if budget--; entry == nil || budget < 0 {
				return fs.SkipAll
			}
			if _, hasOwnRule := m.rules[other]; hasOwnRule && entry.IsDir() && other != root {
				return fs.SkipDir
			}
			if info, _ := entry.Info(); os.SameFile(info, file) && m.At(other).Access > strictest.Access {
				strictest = m.At(other)
			}
			return nil
		})
	}
	return strictest
}
