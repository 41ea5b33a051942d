package guard

import (
	"encoding/json"
	"strings"
	"unicode"

	"cikada/internal/cik"
	"cikada/internal/realpath"
	"cikada/internal/state"
	"cikada/internal/text"
)

// A memory search answers from the host's index, which follows the files late. So it can show what has
// just been held, however well the files were checked before it, and its hits are checked afterwards.
// For a caller that Screens, that is the only check, and only the notes that were found need one.

const (
	searchTool = "memory_search"
	// longestSnippet is what OpenClaw shows of a hit, in characters.
	longestSnippet = 700

	searchWithheld = "Cikada withheld this result, since a file had changed and some of its text must wait for the owner. Search again."
)

// searchHits reads a search's result, which OpenClaw may have put in an envelope.
func searchHits(result string) (hits []map[string]any, isReadable bool) {
	var found struct {
		Results []map[string]any
		Result  struct{ Content []struct{ Text string } }
	}
	if json.Unmarshal([]byte(result), &found) != nil {
		return nil, false
	}
	if inner := found.Result.Content; found.Results == nil && len(inner) == 1 {
		return searchHits(inner[0].Text)
	}
	return found.Results, found.Results != nil
}

// screenSearch judges the files that a search has found. It returns the text to show in place of the result, or "".
func (t *turn) screenSearch() (result state.Result, instead string) {
	hits, isAllState := searchHits(t.resultText())
	names, w := make([]string, len(hits)), t.workspace(t.dir)
	for i, hit := range hits {
		if name, _ := hit["path"].(string); w.IsNote(t.tx, name) {
			names[i], t.noticed = name, append(t.noticed, realpath.ResolveParent(w.Location(name)))
		} else {
			isAllState = false
		}
	}
	// A hit that cannot be placed may be any file under another name.
	t.glancing = isAllState || !t.event.Screens
	result = t.reconcileOwn(onDisk)
	if !t.glancing {
		result.Add(t.reconcileSkills(t.tx, onDisk.Actor))
		// A file that cannot be checked has its note each time.
		if len(result.Notes) > len(result.Unchecked) && w.Mode != cik.Observe {
			return result, searchWithheld
		}
	}
	if w.Mode == cik.Observe {
		return result, ""
	}
	isChanged := false
	for i, name := range names {
		if name != "" {
			if accepted := w.Accepted(t.tx, name); !isAccepted(hits[i], accepted) {
				hits[i], isChanged = refreshed(hits[i], accepted), true
			}
		}
	}
	if !isChanged {
		return result, ""
	}
	encoded, _ := json.Marshal(map[string]any{"results": hits}) // it came from JSON
	return result, string(encoded)
}

// isAccepted checks a hit's snippet and all its other prose. Single words are the host's names and labels.
func isAccepted(hit map[string]any, accepted state.Accepted) bool {
	for field, value := range hit {
		said, _ := value.(string)
		isProse := field != "path" && field != "citation" && strings.ContainsFunc(said, func(r rune) bool { return unicode.IsSpace(r) || r > unicode.MaxASCII })
		if (field == "snippet" || isProse) && !accepted.Has(said) {
			return false
		}
	}
	return true
}

// refreshed is a hit with what its lines say now.
func refreshed(hit map[string]any, accepted state.Accepted) map[string]any {
	first, _ := hit["startLine"].(float64)
	last, _ := hit["endLine"].(float64)
	return map[string]any{"path": hit["path"], "startLine": first, "endLine": last, "score": hit["score"],
		"snippet": text.Short(accepted.Lines(int(first), int(last)), longestSnippet)}
}
