package ledger

import (
	"bytes"
	"math"
	"slices"
)

// cleanVersions rewrites a file's history as if the text had never been in it.
func (tx *Tx) cleanVersions(workspace, name string, f Forgetter) (count int) {
	// What is stored of these need not hold the text, which may be a secret or run over several entries.
	lost := map[string]bool{}
	clean := func(content []byte) []byte {
		cleaned := f.Clean(name, content)
		if !bytes.Equal(cleaned, content) {
			count++
			kept := f.Texts(name, cleaned)
			for text := range f.Texts(name, content) {
				if !kept[text] {
					lost[text] = true
				}
			}
		}
		return cleaned
	}
	newest := tx.Content(workspace, name)
	cleanNewest := clean(newest)
	after, reached := cleanNewest, int64(math.MaxInt64)
	for version, err := range tx.Versions(workspace, name) {
		if err != nil {
			tx.dropSplicesBefore(workspace, name, reached)
			break
		}
		before, isFar := cleanFromAfar(version, after, f)
		if !isFar {
			before = clean(version.Before)
		} else if len(before) != len(version.Before) {
			count++
		}
		if count > 0 {
			version.Back = tx.Splice(after, before)
			tx.putChangeBody(version.Change)
		}
		after, reached = before, version.Seq
	}
	if count == 0 {
		return 0
	}
	present := f.Texts(name, cleanNewest)
	for text := range lost {
		if !present[text] {
			tx.DropEntry(workspace, name, text)
		}
	}
	if !bytes.Equal(newest, cleanNewest) {
		tx.PutContent(workspace, name, cleanNewest)
		tx.PutFile(workspace, File{Name: name, Replaces: tx.ContentFingerprint(newest)})
	}
	return count
}

// cleanFromAfar cleans the content before a change by way of the cleaned content after it, if the change
// is far from any mention. Reading thousands of versions whole would hold the home's lock for minutes.
func cleanFromAfar(v Version, cleanAfter []byte, f Forgetter) (cleanBefore []byte, isFar bool) {
	start, end := v.Back.Head, len(v.After)-v.Back.Tail
	from, to := max(start-f.Span(), 0), min(end+f.Span(), len(v.After))
	around := slices.Concat(v.After[from:start], v.Back.Middle, v.After[end:to])
	// A piece of UTF-16 cannot be read by itself.
	if v.Before == nil || bytes.IndexByte(around, 0) >= 0 || f.InData(around) {
		return nil, false
	}
	head, tail := commonEnds(v.After, cleanAfter)
	switch cut := len(v.After) - len(cleanAfter); {
	case to <= head:
	case from >= len(v.After)-tail:
		start, end = start-cut, end-cut
	default:
		return nil, false
	}
	return append([]byte{}, slices.Concat(cleanAfter[:start], v.Back.Middle, cleanAfter[end:])...), true
}

// dropSplicesBefore is for the changes beyond a break in a history, which can be neither searched nor restored.
func (tx *Tx) dropSplicesBefore(workspace, name string, seq int64) {
	for _, change := range tx.findChanges("workspace = ? AND name = ? AND seq < ?", workspace, name, seq) {
		if len(change.Back.Middle) > 0 {
			change.Back = Splice{}
			tx.putChangeBody(change)
		}
	}
}

func (tx *Tx) putChangeBody(change Change) {
	tx.exec("UPDATE changes SET body = ? WHERE id = ?", tx.seal(change), change.ID)
}
