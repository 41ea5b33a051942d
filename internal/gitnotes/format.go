package gitnotes

import (
	"bytes"
	"context"
	"encoding/hex"
	"fmt"
	"strings"
)

type treeEntry struct {
	mode, name string
	id         objectID
}

func (e treeEntry) isTree() bool { return strings.TrimLeft(e.mode, "0") == "40000" }
func (e treeEntry) isFile() bool { return strings.HasPrefix(e.mode, "100") }

// sortKey orders entries as git does.
func (e treeEntry) sortKey() string {
	if e.isTree() {
		return e.name + "/"
	}
	return e.name
}

// parseTree returns the entries up to the first that is malformed.
func (r *repository) parseTree(content []byte) (entries []treeEntry, whole bool) {
	size := r.newHash().Size()
	for len(content) > 0 {
		head, rest, _ := bytes.Cut(content, []byte{0})
		mode, name, ok := strings.Cut(string(head), " ")
		if !ok || len(rest) < size {
			return entries, false
		}
		entries = append(entries, treeEntry{mode: mode, name: name, id: objectID(hex.EncodeToString(rest[:size]))})
		content = rest[size:]
	}
	return entries, true
}

func (r *repository) readTree(ctx context.Context, id objectID) ([]treeEntry, error) {
	content, err := r.read(ctx, id, "tree")
	entries, whole := r.parseTree(content)
	if !whole {
		return nil, fmt.Errorf("the tree %s is damaged; check the repository with git fsck", id)
	}
	return entries, err
}

func (r *repository) addTree(entries []treeEntry) objectID {
	var content []byte
	for _, e := range entries {
		content = fmt.Appendf(content, "%s %s\x00%s", e.mode, e.name, e.id.raw())
	}
	return r.add("tree", content)
}

type commit struct {
	tree    objectID
	parents []objectID
	// rest is the other headers and the message, without a signature, which no rewrite would keep valid.
	rest string
}

func parseCommit(content []byte) commit {
	var parsed commit
	headers, message, _ := strings.Cut(string(content), "\n\n")
	var rest strings.Builder
	inSignature := false
	for line := range strings.SplitSeq(headers, "\n") {
		key, value, _ := strings.Cut(line, " ")
		inSignature = strings.HasPrefix(key, "gpgsig") || inSignature && key == ""
		switch {
		case key == "tree" && parsed.tree == "":
			parsed.tree = objectID(value)
		case key == "parent":
			parsed.parents = append(parsed.parents, objectID(value))
		case !inSignature:
			rest.WriteString(line + "\n")
		}
	}
	parsed.rest = rest.String() + "\n" + message
	return parsed
}

func (r *repository) addCommit(c commit) objectID {
	content := fmt.Appendf(nil, "tree %s\n", c.tree)
	for _, parent := range c.parents {
		content = fmt.Appendf(content, "parent %s\n", parent)
	}
	return r.add("commit", append(content, c.rest...))
}

// links returns the objects that an object names.
func (r *repository) links(ctx context.Context, of listedObject) ([]objectID, error) {
	if of.kind == "blob" {
		return nil, nil
	}
	content, err := r.read(ctx, of.id, of.kind)
	var links []objectID
	switch of.kind {
	case "commit":
		parsed := parseCommit(content)
		links = append(append(links, parsed.tree), parsed.parents...)
	case "tag":
		first, _, _ := strings.Cut(string(content), "\n")
		links = append(links, objectID(strings.TrimPrefix(first, "object ")))
	case "tree":
		entries, _ := r.parseTree(content)
		for _, e := range entries {
			links = append(links, e.id)
		}
	}
	return links, err
}

func isHex(name string) bool { return strings.Trim(name, "0123456789abcdefABCDEF") == "" }

// isID reports whether name is a whole object id, and so neither an option nor a revision's name.
func (r *repository) isID(name string) bool { return len(name) == 2*r.newHash().Size() && isHex(name) }
