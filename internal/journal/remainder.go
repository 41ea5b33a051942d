package journal

import (
	"fmt"
	"slices"

	"cikada/internal/realpath"
)

// dependsOn reports whether two steps concern the same file, or a folder and what it holds.
func (r Record) dependsOn(other Record) bool {
	for _, a := range [][]byte{r.Path, r.From} {
		for _, b := range [][]byte{other.Path, other.From} {
			if realpath.Overlap(string(a), string(b)) {
				return true
			}
		}
	}
	return false
}

// keepRemainder cuts the journal's file down to the steps that are still to be taken back.
// A step that is taken back twice does harm: it would remove the file that was just restored.
func (j *Journal) keepRemainder() error {
	next := j.successor()
	err := next.copyFrom(j, slices.DeleteFunc(slices.Clone(j.records), func(record Record) bool { return record.Reverted }))
	if err == nil {
		err = next.moveTo(j.path)
	}
	if err != nil {
		next.abandon()
		return fmt.Errorf("cannot note which files were put back: %w", err)
	}
	for i := range j.records {
		if !j.records[i].Reverted {
			j.records[i], next.records = next.records[0], next.records[1:]
		}
	}
	old := j.file
	j.file, j.end = next.file, next.end
	return old.Close()
}
