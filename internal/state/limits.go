package state

import (
	"cikada/internal/entry"
	"cikada/internal/task"
)

// MaxFileSize is the largest state file that is read.
const MaxFileSize = entry.MaxBytes

// maxWaiting is how many entries of one change can be held singly. Past it the whole version waits.
const maxWaiting = 500

// CheckLimits says why some content is too large to be judged as a state file, if it is.
func CheckLimits(name string, data []byte) error {
	if err := entry.CheckSize(data); err != nil {
		return err
	}
	switch {
	case (Workspace{}).HasTasks(name):
		return nil // its schema has narrower limits, and a file that breaks that is put back
	case !isRecords(name, data):
		return entry.Check(data)
	}
	count := 0
	_, _ = task.MapStrings(data, func(said string) string { // it is valid
		count++
		return said
	})
	if count > entry.MaxEntries {
		return entry.ErrTooManyEntries
	}
	return nil
}
