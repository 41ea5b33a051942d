package journal

import (
	"cmp"
	"io/fs"
	"maps"
	"os"
	"slices"

	"cikada/internal/realpath"
)

// stake is a file whose loss counts. It is not lost while it, or a file that replaced it, stands under one of its names:
// some programs save by renaming the old file, writing a new one in its place, and deleting the old.
type stake struct {
	size int64
	file fs.FileInfo
	// names are those that it has had during the command, the first one first, and name is the latest.
	names []string
	name  string
}

func (j *Journal) isLost(s *stake) bool {
	return !slices.ContainsFunc(s.names, func(name string) bool {
		info, err := os.Lstat(name)
		if err != nil || info.IsDir() {
			return false
		}
		isAnother := j.arrivals[name] && s.file != nil && inodeOf(s.file) != inodeOf(info)
		return !isAnother && (s.size == 0 || info.Size()*10 > s.size)
	})
}

// note adds a record, and follows the files that count through renames.
func (j *Journal) note(record Record) {
	if record.Op == tookBack {
		if record.Step < len(j.records) {
			j.records[record.Step].Reverted = true
		}
		return
	}
	j.records = append(j.records, record)
	if record.Op == Created || record.Op == Moved {
		delete(j.arrivals, string(record.Path))
	}
	switch path, from := string(record.Path), string(record.From); {
	case !record.Counts:
	case record.Op == Saved:
		j.putAtRisk(path, record)
	case record.Op == Moved && record.Mode.IsDir():
		j.followFolder(from, path)
	case record.Op == Moved:
		j.followFile(from, path)
	}
}

func (j *Journal) putAtRisk(path string, saved Record) {
	first, wasRenamed := j.firstNames[path]
	if !wasRenamed && j.Counts(path) {
		return
	}
	delete(j.firstNames, path)
	// Many files that are given one name in turn do not all live on under it.
	for _, earlier := range slices.Clone(j.atRisk[path]) {
		if earlier.names[0] != path {
			j.takeName(earlier, path)
		}
	}
	added := &stake{size: saved.Size, file: saved.file, name: path}
	j.giveName(added, cmp.Or(first, path))
	j.giveName(added, path)
}

func (j *Journal) giveName(s *stake, name string) {
	if !slices.Contains(s.names, name) {
		s.names, j.atRisk[name] = append(s.names, name), append(j.atRisk[name], s)
	}
}

func (j *Journal) takeName(s *stake, name string) {
	s.names = slices.DeleteFunc(s.names, func(other string) bool { return other == name })
	j.atRisk[name] = slices.DeleteFunc(j.atRisk[name], func(other *stake) bool { return other == s })
	if s.name == name {
		s.name = s.names[0]
	}
}

func (j *Journal) followFile(from, to string) {
	first, wasRenamed := j.firstNames[from]
	delete(j.firstNames, from)
	delete(j.firstNames, to)
	if wasRenamed || !j.Counts(from) {
		j.firstNames[to] = cmp.Or(first, from)
	}
	for _, s := range j.atRisk[from] {
		j.giveName(s, to)
		s.name = to
	}
}

func (j *Journal) followFolder(from, to string) {
	for _, old := range slices.Collect(maps.Keys(j.atRisk)) {
		if !realpath.Within(old, from) {
			continue
		}
		moved := to + old[len(from):]
		for _, s := range j.atRisk[old] {
			if s.name == old {
				s.name = moved
			}
			s.names[slices.Index(s.names, old)] = moved
		}
		j.atRisk[moved] = append(j.atRisk[moved], j.atRisk[old]...)
		delete(j.atRisk, old)
	}
}

// Displace is told that one of the owner's files was moved to a path. That is no new version of what stood there.
func (j *Journal) Displace(path string, by fs.FileInfo) {
	j.arrivals[path] = true
	for _, s := range slices.Clone(j.atRisk[path]) {
		switch {
		case s.name != path || s.file == nil || inodeOf(s.file) == inodeOf(by):
		case s.names[0] != path:
			j.takeName(s, path)
		default:
			j.displaced[path] = true
			for _, name := range s.names {
				j.atRisk[name] = slices.DeleteFunc(j.atRisk[name], func(other *stake) bool { return other == s })
			}
		}
	}
}

// Counts reports whether a file that counts has stood at a path.
func (j *Journal) Counts(path string) bool { return len(j.atRisk[path]) > 0 }

// IsLost reports whether a file that counts, and last stood at a path, is now gone or cut to a tenth of its size.
// One that was replaced by a new file of like size was edited.
func (j *Journal) IsLost(path string) bool {
	return j.displaced[path] || slices.ContainsFunc(j.atRisk[path], func(s *stake) bool { return s.name == path && j.isLost(s) })
}

// Lost lists the files that are lost, each by its last name, or by its first if another file began with that one.
func (j *Journal) Lost() []string {
	lost := maps.Clone(j.displaced)
	for path, stakes := range j.atRisk {
		isTaken := j.displaced[path] || slices.ContainsFunc(stakes, func(s *stake) bool { return s.names[0] == path })
		for _, s := range stakes {
			switch {
			case s.name != path || !j.isLost(s):
			case isTaken:
				lost[s.names[0]] = true
			default:
				lost[path] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(lost))
}

// Paths lists each path that a record names, once.
func (j *Journal) Paths() []string {
	var paths []string
	for _, record := range j.records {
		paths = append(paths, string(record.Path))
		if record.Op == Moved {
			paths = append(paths, string(record.From))
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}
