package gitnotes

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"cikada/internal/durable"
)

// PruneAdvice tells the owner how to remove unreachable objects, which costs more than Cikada may take.
const PruneAdvice = "`git reflog expire --expire-unreachable=now --all && git gc --prune=now` removes all that no ref leads to, " +
	"older stashes included"

// purge removes exactly the objects that were replaced, where git gc would take all that is unreachable.
func (h *history) purge(ctx context.Context) error {
	doomed, err := h.unneeded(ctx, h.replaced, true)
	if err != nil || len(doomed) == 0 {
		return err
	}
	h.closeReader()
	// The root keeps every removal inside the repository, even if a link appears meanwhile.
	root, err := os.OpenRoot(h.dir)
	if err != nil {
		return err
	}
	defer root.Close()
	// These caches would name the missing commits. Git makes them again.
	if err := remove(root, "objects/info/commit-graph", "objects/info/commit-graphs"); err != nil {
		return err
	}
	indexes, err := fs.Glob(root.FS(), "objects/pack/*.idx")
	if err != nil {
		return err
	}
	for _, index := range indexes {
		if err := h.repack(ctx, root, strings.TrimSuffix(index, ".idx"), doomed); err != nil {
			return err
		}
	}
	for id := range doomed {
		if err := remove(root, "objects/"+string(id[:2]+"/"+id[2:])); err != nil {
			return err
		}
	}
	return nil
}

// repack replaces a pack that holds doomed objects with one that holds all its others.
func (r *repository) repack(ctx context.Context, root *os.Root, pack string, doomed map[objectID]bool) error {
	info, err := root.Stat(pack + ".pack")
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	index, err := readFile(filepath.Join(r.dir, pack+".idx"), maxFile)
	if err != nil {
		return err
	}
	listed, err := r.git(ctx, index, "show-index")
	if err != nil {
		return err
	}
	var others []byte
	holdsDoomed := false
	for line := range strings.Lines(listed) {
		if id := objectID(strings.Fields(line)[1]); doomed[id] {
			holdsDoomed = true
		} else {
			others = fmt.Appendln(others, id)
		}
	}
	if !holdsDoomed {
		return nil
	}
	if len(others) > 0 {
		name, err := r.git(ctx, others, "pack-objects", "-q", "--delta-base-offset", "objects/pack/pack")
		if err != nil {
			return err
		}
		if err := inherit(root, pack, "objects/pack/pack-"+strings.TrimSpace(name), info); err != nil {
			return err
		}
		if err := durable.SyncDir(filepath.Join(r.dir, "objects", "pack")); err != nil {
			return err
		}
	}
	stale, err := fs.Glob(root.FS(), "objects/pack/multi-pack-index*")
	for _, suffix := range []string{".pack", ".idx", ".rev", ".bitmap", ".mtimes", ".keep", ".promisor"} {
		stale = append(stale, pack+suffix)
	}
	return errors.Join(err, remove(root, append(stale, "objects/info/packs")...))
}

// inherit gives a pack the marks of the one that it replaces, and its age, by which git gc prunes.
func inherit(root *os.Root, old, now string, info fs.FileInfo) error {
	for _, mark := range []string{".keep", ".promisor"} {
		if err := root.Rename(old+mark, now+mark); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return root.Chtimes(now+".pack", info.ModTime(), info.ModTime())
}

func remove(root *os.Root, names ...string) error {
	for _, name := range names {
		if err := root.RemoveAll(name); err != nil {
			return err
		}
	}
	return nil
}
