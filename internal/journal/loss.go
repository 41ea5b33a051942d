package journal

import (
	"maps"
	"os"
	"slices"

	"cikada/internal/realpath"
)

// note adds a record, and follows the files that count through renames.
func (j *Journal) note(record Record) {
	if record.Op == tookBack {
		if record.Step < len(j.records) {
			j.records[record.Step].Reverted = true
		}
		return
	}
	j.records = append(j.records, record)
	path, from := string(record.Path), string(record.From)
	switch {
	case record.Op == Saved && record.Counts:
		if _, known := j.atRisk[path]; !known {
			j.atRisk[path] = record.Size
		}
	case record.Op == Moved && record.Counts:
		moved := []string{from}
		if record.Mode.IsDir() {
			moved = slices.Collect(maps.Keys(j.atRisk))
		}
		for _, old := range moved {
			if size, known := j.atRisk[old]; known && realpath.Within(old, from) {
				delete(j.atRisk, old)
				j.atRisk[path+old[len(from):]] = size
			}
		}
	}
}

// Counts reports whether a file that counts was saved from a path.
func (j *Journal) Counts(path string) bool {
	_, counts := j.atRisk[path]
	return counts
}

// IsLost reports whether a file that counts is now gone, or cut to a tenth of its size.
// One that was replaced by a file of like size was edited.
func (j *Journal) IsLost(path string) bool {
	size, counts := j.atRisk[path]
	info, err := os.Lstat(path)
	return counts && (err != nil || info.IsDir() || size > 0 && info.Size()*10 <= size)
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
