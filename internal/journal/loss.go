package journal

import (
	"cmp"
	"maps"
	"os"
	"slices"

	"cikada/internal/realpath"
)

// stake is a file whose loss counts. It is not lost while it, or a file that replaced it, stands under one of its names:
// some programs save by renaming the old file, writing a new one in its place, and deleting the old.
type stake struct {
	size int64
	// names are those that it has had during the command, the first one first, and name is the latest.
	names []string
	name  string
}

func (s *stake) isLost() bool {
	return !slices.ContainsFunc(s.names, func(name string) bool {
		info, err := os.Lstat(name)
		return err == nil && !info.IsDir() && (s.size == 0 || info.Size()*10 > s.size)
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
	switch path, from := string(record.Path), string(record.From); {
	case !record.Counts:
	case record.Op == Saved:
		j.putAtRisk(path, record.Size)
	case record.Op == Moved && record.Mode.IsDir():
		j.followFolder(from, path)
	case record.Op == Moved:
		j.followFile(from, path)
	}
}

func (j *Journal) putAtRisk(path string, size int64) {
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
	added := &stake{size: size, name: path}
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

// Counts reports whether a file that counts has stood at a path.
func (j *Journal) Counts(path string) bool { return len(j.atRisk[path]) > 0 }

// IsLost reports whether a file that counts, and last stood at a path, is now gone or cut to a tenth of its size.
// One that was replaced by a file of like size was edited.
func (j *Journal) IsLost(path string) bool {
	return slices.ContainsFunc(j.atRisk[path], func(s *stake) bool { return s.name == path && s.isLost() })
}

// Lost lists the files that are lost.
func (j *Journal) Lost() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(j.atRisk)), func(path string) bool { return !j.IsLost(path) })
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
