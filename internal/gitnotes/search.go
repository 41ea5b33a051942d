package gitnotes

import (
	"context"
	"errors"
	"time"
)

const (
	searchTime      = 30 * time.Second
	maxSearchedSize = 8 << 20
)

// Search counts the matching objects, reachable or not, that Rewrite would leave on disk: files, commit
// and tag messages, file names, and notes that something else leads to. It changes nothing.
// complete is false if it ran out of time or passed over an object for its size.
func Search(ctx context.Context, repo string, matches func(content []byte) bool) (count int, complete bool, err error) {
	if gitFolder(repo) == "" {
		return 0, true, nil
	}
	complete = true
	found := map[objectID]bool{}
	err = withRepository(ctx, repo, searchTime, func(ctx context.Context, r *repository) error {
		objects, err := r.allObjects(ctx)
		if err != nil {
			return err
		}
		for _, one := range objects {
			if one.size > maxSearchedSize {
				complete = false
				continue
			}
			content, err := r.read(ctx, one.id, one.kind)
			if err != nil {
				return err
			}
			if matches(r.words(one.kind, content)) {
				found[one.id] = one.kind == "blob"
			}
		}
		return r.dropNotes(ctx, found)
	})
	if errors.Is(err, context.DeadlineExceeded) {
		return len(found), false, nil
	}
	return len(found), complete, err
}

// words leaves out the ids in a tree or commit, in which a short number could turn up by chance.
func (r *repository) words(kind string, content []byte) []byte {
	switch kind {
	case "commit":
		return []byte(parseCommit(content).rest)
	case "tree":
		entries, _ := r.parseTree(content)
		var names []byte
		for _, e := range entries {
			if !isHex(e.name) {
				names = append(names, e.name+"\x00"...)
			}
		}
		return names
	}
	return content
}

// dropNotes takes the blobs that only notes lead to out of found, which says whether each object is a blob.
func (r *repository) dropNotes(ctx context.Context, found map[objectID]bool) error {
	if len(found) == 0 {
		return nil
	}
	refs, err := r.notesRefs(ctx)
	if err != nil {
		return err
	}
	h := r.walk(func(_ string, blob objectID) (objectID, error) {
		if found[blob] {
			return "", nil
		}
		return blob, nil
	})
	if err := h.everyVersion(ctx, refs); err != nil {
		return err
	}
	onlyNotes, err := r.unneeded(ctx, h.replaced, false)
	for id := range onlyNotes {
		if found[id] {
			delete(found, id)
		}
	}
	return err
}
