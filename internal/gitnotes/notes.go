package gitnotes

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"
)

const (
	readTime    = 10 * time.Second
	replaceTime = time.Minute
	rewriteTime = 10 * time.Minute
	maxNotes    = 1 << 18
)

func (r *repository) notesRefs(ctx context.Context) ([]ref, error) {
	refs, err := r.refs(ctx, notesPrefix)
	return slices.DeleteFunc(refs, func(one ref) bool { return !one.isCommit }), err
}

// current returns the blobs of a ref's notes by the object that each is on.
// An object has several only in a tree that git did not write.
func (r *repository) current(ctx context.Context, of ref) (map[string][]objectID, error) {
	notes := map[string][]objectID{}
	err := r.walk(func(on string, blob objectID) (objectID, error) {
		if len(notes) >= maxNotes {
			return "", fmt.Errorf("%q has more than %d notes; remove some with git notes remove", of.name, maxNotes)
		}
		if !slices.Contains(notes[on], blob) {
			notes[on] = append(notes[on], blob)
		}
		return blob, ctx.Err()
	}).commit(ctx, of.tip)
	return notes, err
}

// Read returns the current notes by name: the ref below refs/notes/, a slash, and the object's id.
// A folder that is no repository has none.
func Read(repo string) (map[string][]byte, error) {
	notes := map[string][]byte{}
	if Stamp(repo) == "" {
		return notes, nil
	}
	err := withRepository(context.Background(), repo, readTime, func(ctx context.Context, r *repository) error {
		refs, err := r.notesRefs(ctx)
		if err != nil {
			return err
		}
		total := 0
		for _, one := range refs {
			current, err := r.current(ctx, one)
			if err != nil {
				return err
			}
			for on, blobs := range current {
				parts := make([][]byte, len(blobs))
				for i, blob := range blobs {
					if parts[i], err = r.read(ctx, blob, "blob"); err != nil {
						return err
					}
					if total += len(parts[i]); total > maxFile {
						return fmt.Errorf("the notes are larger than %d MiB; remove some with git notes remove", maxFile>>20)
					}
				}
				notes[strings.TrimPrefix(one.name, notesPrefix)+"/"+on] = bytes.Join(parts, []byte("\n"))
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return notes, nil
}

// Replace makes content the note with a name as Read gives it, and removes the note if content is nil.
// Content takes the replaced version's place throughout the ref's history and reflog, and that version
// leaves the disk unless another note, a file in a commit or the index has the same bytes.
func Replace(repo, name string, content []byte) error {
	return withRepository(context.Background(), repo, replaceTime, func(ctx context.Context, r *repository) error {
		folder, on := path.Split(name)
		target := ref{name: notesPrefix + strings.TrimSuffix(folder, "/")}
		refs, err := r.notesRefs(ctx)
		if err != nil {
			return err
		}
		if _, err := r.git(ctx, nil, "check-ref-format", target.name); err != nil || !r.isID(on) || on != strings.ToLower(on) {
			return fmt.Errorf("%q names no note; give a notes ref and a whole object id, as in commits/ID", name)
		}
		var notes map[string][]objectID
		if i := slices.IndexFunc(refs, func(one ref) bool { return one.name == target.name }); i >= 0 {
			target = refs[i]
			if notes, err = r.current(ctx, target); err != nil {
				return err
			}
		}
		var blob objectID
		if content != nil {
			blob = r.add("blob", content)
		}
		switch old := notes[on]; {
		case old == nil && content == nil, slices.Equal(old, []objectID{blob}):
			return nil
		case old == nil:
			return r.addNote(ctx, target, treeEntry{mode: "100644", name: on, id: blob})
		}
		h := r.walk(func(other string, version objectID) (objectID, error) {
			if other == on && slices.Contains(notes[on], version) {
				return blob, nil
			}
			return version, nil
		})
		if err := h.everyVersion(ctx, []ref{target}); err != nil {
			return err
		}
		return h.apply(ctx, []ref{target})
	})
}

// addNote commits a note at the top of the tree, where git finds it whatever folders the others are in.
func (r *repository) addNote(ctx context.Context, to ref, note treeEntry) error {
	author := fmt.Sprintf("Cikada <cikada@localhost> %d +0000", time.Now().Unix())
	added := commit{rest: fmt.Sprintf("author %s\ncommitter %[1]s\n\nNotes added by Cikada\n", author)}
	var entries []treeEntry
	if to.tip != "" {
		content, err := r.read(ctx, to.tip, "commit")
		if err != nil {
			return err
		}
		if entries, err = r.readTree(ctx, parseCommit(content).tree); err != nil {
			return err
		}
		added.parents = []objectID{to.tip}
	}
	if slices.ContainsFunc(entries, func(e treeEntry) bool { return e.name == note.name }) {
		return errors.New("something that is no note has that note's name; put the note on another object")
	}
	entries = append(entries, note)
	slices.SortFunc(entries, func(a, b treeEntry) int { return strings.Compare(a.sortKey(), b.sortKey()) })
	added.tree = r.addTree(entries)
	if to.tip == "" {
		return r.publish(ctx, fmt.Appendf(nil, "create %s\x00%s\x00", to.name, r.addCommit(added)))
	}
	return r.publish(ctx, fmt.Appendf(nil, "update %s\x00%s\x00%s\x00", to.name, r.addCommit(added), to.tip))
}

// Rewrite passes each distinct version of a note, in the history and reflog of every notes ref, through
// edit, which says whether it changed the text. An empty result removes the note. The old versions
// leave the disk as in Replace, and no other object does. It returns how many versions edit changed.
func Rewrite(ctx context.Context, repo string, dryRun bool, edit func(note []byte) ([]byte, bool)) (changed int, err error) {
	if Stamp(repo) == "" {
		return 0, nil
	}
	err = withRepository(ctx, repo, rewriteTime, func(ctx context.Context, r *repository) error {
		refs, err := r.notesRefs(ctx)
		if err != nil {
			return err
		}
		edited := map[objectID]objectID{}
		h := r.walk(func(_ string, blob objectID) (objectID, error) {
			if now, ok := edited[blob]; ok {
				return now, nil
			}
			note, err := r.read(ctx, blob, "blob")
			if err != nil {
				return "", err
			}
			now := blob
			if rest, isChanged := edit(bytes.Clone(note)); isChanged && len(rest) == 0 {
				now = ""
			} else if isChanged {
				now = r.add("blob", rest)
			}
			if edited[blob] = now; now != blob {
				changed++
			}
			return now, nil
		})
		if err := h.everyVersion(ctx, refs); err != nil || dryRun || changed == 0 {
			return err
		}
		return h.apply(ctx, refs)
	})
	return changed, err
}
