package gitnotes

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"cikada/internal/durable"
)

// readLog splits each line of a reflog file into the old id, the new id and the rest.
func (r *repository) readLog(name string) ([][]string, error) {
	content, err := readFile(filepath.Join(r.dir, "logs", name), maxFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return splitLog(content), err
}

func splitLog(content []byte) (lines [][]string) {
	for line := range strings.Lines(string(content)) {
		lines = append(lines, strings.SplitN(line, " ", 3))
	}
	return lines
}

// joinLog is its reverse, with some commits in the place of others.
func joinLog(lines [][]string, commits map[objectID]objectID) (log []byte) {
	for _, fields := range lines {
		for i, field := range fields {
			fields[i] = cmp.Or(string(commits[objectID(field)]), field)
		}
		log = append(log, strings.Join(fields, " ")...)
	}
	return log
}

// logged returns the commits that a ref's reflog names.
func (r *repository) logged(ctx context.Context, name string) (ids []objectID, err error) {
	var words []string
	if r.reftable {
		var listed string
		listed, err = r.git(ctx, nil, "rev-list", "--walk-reflogs", name, "--")
		words = strings.Fields(listed)
	} else {
		var lines [][]string
		lines, err = r.readLog(name)
		words = slices.Concat(lines...)
	}
	for _, word := range words {
		if r.isID(word) && strings.Trim(word, "0") != "" {
			ids = append(ids, objectID(word))
		}
	}
	return ids, err
}

// rewriteLog makes a reflog name the rewritten commits. One in a reftable cannot be edited, and is emptied.
func (h *history) rewriteLog(ctx context.Context, of ref) error {
	name := of.name
	logged, err := h.logged(ctx, name)
	if err != nil || len(logged) == 0 || !slices.ContainsFunc(append(logged, of.tip), func(id objectID) bool { return h.replaced[id] }) {
		return err
	}
	if h.reftable {
		_, err := h.git(ctx, nil, "reflog", "expire", "--expire=all", name)
		return err
	}
	// Git guards a reflog with its ref's lock.
	lock := filepath.Join(h.dir, name+".lock")
	if err := os.MkdirAll(filepath.Dir(lock), 0o777); err != nil {
		return err
	}
	locked, err := os.OpenFile(lock, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o666)
	if err != nil {
		return fmt.Errorf("cannot lock the reflog: %w", err)
	}
	locked.Close()
	defer os.Remove(lock)
	lines, err := h.readLog(name)
	if err != nil {
		return err
	}
	return durable.WriteFile(filepath.Join(h.dir, "logs", name), joinLog(lines, h.commits), 0o644)
}
