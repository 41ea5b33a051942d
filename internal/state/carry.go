package state

import (
	"bytes"
	"slices"

	"github.com/aymanbagabas/go-udiff"
)

// carryOver makes the change between two versions in a third. It goes by lines where it can,
// since entries are known by their text, which tells neither repeats nor layouts apart.
func (w Workspace) carryOver(name string, from, to, now []byte) ([]byte, error) {
	if same(from, now) {
		return to, nil
	}
	old, wanted, current := w.parse(name, from), w.parse(name, to), w.parse(name, now)
	if current.format == markdown {
		if merged, isClean := mergeLines(from, to, now); isClean && isFaithful(w.parse(name, merged), old, wanted, current) {
			return merged, nil
		}
	}
	return merge(name, old, wanted, current)
}

// mergeLines fails where the two changes touch the same lines, and for UTF-16.
func mergeLines(from, to, now []byte) (merged []byte, isClean bool) {
	if slices.ContainsFunc([][]byte{from, to, now}, func(version []byte) bool { return bytes.IndexByte(version, 0) >= 0 }) {
		return nil, false
	}
	edits := slices.Concat(udiff.Lines(string(from), string(to)), udiff.Lines(string(from), string(now)))
	udiff.SortEdits(edits)
	for i := 1; i < len(edits); i++ {
		if edits[i].Start == edits[i-1].Start && edits[i].End == edits[i-1].End {
			return nil, false
		}
	}
	merged, err := udiff.ApplyBytes(from, edits)
	return append([]byte{}, merged...), err == nil
}

// isFaithful reports whether a merge says what the two changes say: no lines have joined
// into an entry that nobody wrote, nothing that was taken out stays, and nothing comes twice.
func isFaithful(merged, from, to, now content) bool {
	had, has, present := from.texts(), to.texts(), now.texts()
	for said := range merged.texts() {
		if !has[said] && (had[said] || !present[said]) || has[said] && present[said] && !had[said] {
			return false
		}
	}
	return true
}
