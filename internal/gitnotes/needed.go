package gitnotes

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// unneeded returns those of the candidates that nothing else in the repository leads to: no other object,
// even an unreachable one, and no index, reflog or ref. withNotes says whether the notes refs count.
func (r *repository) unneeded(ctx context.Context, candidates map[objectID]bool, withNotes bool) (map[objectID]bool, error) {
	if len(candidates) == 0 {
		return candidates, nil
	}
	objects, err := r.allObjects(ctx)
	if err != nil {
		return nil, err
	}
	needed, err := r.named(ctx, candidates, withNotes)
	if err != nil {
		return nil, err
	}
	among := map[objectID][]objectID{}
	for _, one := range objects {
		links, err := r.links(ctx, one)
		if err != nil {
			return nil, err
		}
		links = slices.DeleteFunc(links, func(id objectID) bool { return !candidates[id] })
		if candidates[one.id] {
			among[one.id] = slices.Clone(links)
		} else {
			needed = append(needed, links...)
		}
	}
	left := maps.Clone(candidates)
	for i := 0; i < len(needed); i++ {
		if id := needed[i]; left[id] {
			delete(left, id)
			needed = append(needed, among[id]...)
		}
	}
	return left, nil
}

// named returns the candidates that a ref, or a HEAD, index or reflog of any worktree, names.
func (r *repository) named(ctx context.Context, candidates map[objectID]bool, withNotes bool) ([]objectID, error) {
	refs, err := r.refs(ctx, "refs/")
	if err != nil {
		return nil, err
	}
	var named []objectID
	for _, one := range refs {
		if withNotes || !strings.HasPrefix(one.name, notesPrefix) {
			named = append(named, one.tip)
		}
	}
	if r.reftable && withNotes {
		logged, err := r.git(ctx, nil, "rev-list", "--no-walk", "--reflog")
		if err != nil {
			return nil, err
		}
		for id := range strings.FieldsSeq(logged) {
			named = append(named, objectID(id))
		}
	}
	err = fs.WalkDir(os.DirFS(r.dir), ".", func(name string, file fs.DirEntry, err error) error {
		top, _, _ := strings.Cut(name, "/")
		wanted := slices.Contains([]string{".", "HEAD", "index", "logs", "worktrees"}, top) || strings.HasPrefix(top, "sharedindex.")
		switch {
		case err != nil:
			return err
		case file.IsDir() && (!wanted || !withNotes && name == "logs/refs/notes"):
			return fs.SkipDir
		case !wanted || !file.Type().IsRegular():
			return nil
		}
		content, err := readFile(filepath.Join(r.dir, name), maxFile)
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		// An id stands in each of these formats as it is, in hexadecimal or in binary.
		for id := range candidates {
			if ctx.Err() == nil && (bytes.Contains(content, []byte(id)) || bytes.Contains(content, id.raw())) {
				named = append(named, id)
			}
		}
		return errors.Join(err, ctx.Err())
	})
	return named, err
}
