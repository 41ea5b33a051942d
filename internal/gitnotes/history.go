package gitnotes

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// maxTrees bounds a walk, since a few trees that name each other can spell endless paths.
const maxTrees = 1 << 20

// history walks notes, and builds in memory what they become.
type history struct {
	*repository
	// edit returns the blob that takes the place of a note on an object, or "" to remove the note.
	edit    func(on string, blob objectID) (objectID, error)
	trees   map[placedTree]objectID
	commits map[objectID]objectID
	// replaced has the objects that gave way to another somewhere.
	replaced map[objectID]bool
}

// placedTree is a tree below the folders that spell the start of its notes' names.
type placedTree struct {
	id     objectID
	prefix string
}

func (r *repository) walk(edit func(on string, blob objectID) (objectID, error)) *history {
	return &history{repository: r, edit: edit,
		trees: map[placedTree]objectID{}, commits: map[objectID]objectID{}, replaced: map[objectID]bool{}}
}

func (h *history) record(old, now objectID) {
	if old != now {
		h.replaced[old] = true
	}
}

// tree returns what a tree becomes, and "" for a folder that lost all its notes.
func (h *history) tree(ctx context.Context, old placedTree) (objectID, error) {
	if now, ok := h.trees[old]; ok {
		return now, nil
	}
	if len(h.trees) > maxTrees {
		return "", errors.New("the notes have too many folders; remove the notes ref with git update-ref -d")
	}
	entries, err := h.readTree(ctx, old.id)
	if err != nil {
		return "", err
	}
	changed := false
	for i, e := range entries {
		switch path := old.prefix + strings.ToLower(e.name); {
		case e.isFile() && h.isID(path):
			entries[i].id, err = h.edit(path, e.id)
			h.record(e.id, entries[i].id)
		case e.isTree() && len(e.name) == 2 && isHex(e.name) && !h.isID(path):
			entries[i].id, err = h.tree(ctx, placedTree{id: e.id, prefix: path})
		}
		if err != nil {
			return "", err
		}
		changed = changed || entries[i].id != e.id
	}
	now := old.id
	if entries = slices.DeleteFunc(entries, func(e treeEntry) bool { return e.id == "" }); changed {
		now = ""
		if len(entries) > 0 || old.prefix == "" {
			now = h.addTree(entries)
		}
	}
	h.trees[old] = now
	h.record(old.id, now)
	return now, nil
}

// commit needs the parents to be walked first.
func (h *history) commit(ctx context.Context, id objectID) error {
	content, err := h.read(ctx, id, "commit")
	if err != nil {
		return err
	}
	old := parseCommit(content)
	now := commit{rest: old.rest}
	if now.tree, err = h.tree(ctx, placedTree{id: old.tree}); err != nil {
		return err
	}
	changed := now.tree != old.tree
	for _, parent := range old.parents {
		// A shallow clone lacks some parents.
		if rewritten, ok := h.commits[parent]; ok {
			now.parents = append(now.parents, rewritten)
			changed = changed || rewritten != parent
		}
	}
	h.commits[id] = id
	if changed {
		h.commits[id] = h.addCommit(now)
	}
	h.record(id, h.commits[id])
	return nil
}

// everyVersion walks all that refs and their reflogs reach.
func (h *history) everyVersion(ctx context.Context, refs []ref) error {
	var tips []byte
	for _, one := range refs {
		logged, err := h.logged(ctx, one.name)
		if err != nil {
			return err
		}
		for _, id := range append(logged, one.tip) {
			tips = fmt.Appendln(tips, id)
		}
	}
	listed, err := h.git(ctx, tips, "rev-list", "--topo-order", "--reverse", "--ignore-missing", "--stdin")
	if err != nil {
		return err
	}
	for id := range strings.FieldsSeq(listed) {
		if err := h.commit(ctx, objectID(id)); err != nil {
			return err
		}
	}
	return nil
}

// apply moves the refs, all or none, and then removes what they left behind.
func (h *history) apply(ctx context.Context, refs []ref) error {
	var updates []byte
	for _, one := range refs {
		if now := h.commits[one.tip]; now != one.tip {
			updates = fmt.Appendf(updates, "update %s\x00%s\x00%s\x00", one.name, now, one.tip)
		}
	}
	if err := h.publish(ctx, updates); err != nil {
		return err
	}
	// A second run would find nothing to change, so from here on the caller cannot cancel.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), rewriteTime)
	defer cancel()
	h.closeReader()
	var err error
	for _, one := range refs {
		err = errors.Join(err, h.rewriteLog(ctx, one))
	}
	if err == nil {
		err = h.purge(ctx)
	}
	if err != nil {
		return fmt.Errorf("the notes are changed, but their old versions are still on disk: %w; %s", err, PruneAdvice)
	}
	return nil
}

// publish stores the new objects and updates refs, unless somebody moved one in the meantime.
func (r *repository) publish(ctx context.Context, updates []byte) error {
	if err := refuseLinks(r.dir); err != nil {
		return err
	}
	if err := r.store(ctx); err != nil {
		return err
	}
	if _, err := r.git(ctx, updates, "update-ref", "--no-deref", "-z", "--stdin"); err != nil {
		return fmt.Errorf("%w; no note is changed, so try again when no git command is running", err)
	}
	return nil
}
