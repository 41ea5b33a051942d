package filetool

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strings"
)

type replacement struct {
	OldText string `json:"oldText"`
	NewText string `json:"newText"`
}

// replacementIn reads the keys by hand: encoding/json would take "NEWTEXT" too, and the host does not.
func replacementIn(fields map[string]any) (replacement, bool) {
	oldText, hasOld := fields["oldText"].(string)
	newText, hasNew := fields["newText"].(string)
	return replacement{oldText, newText}, hasOld && hasNew
}

func parseEdit(params map[string]any, edit *Edit) error {
	// Models send the list as a JSON string too, or one replacement without a list.
	encoded, isText := params["edits"].(string)
	if !isText {
		data, _ := json.Marshal(params["edits"])
		encoded = string(data)
	}
	var listed []map[string]any
	valid := json.Unmarshal([]byte(encoded), &listed) == nil
	var replacements []replacement
	for _, fields := range listed {
		r, whole := replacementIn(fields)
		replacements, valid = append(replacements, r), valid && whole
	}
	if single, whole := replacementIn(params); whole && !slices.Contains(replacements, single) {
		replacements = append(replacements, single)
	}
	if !valid || len(replacements) == 0 {
		return errors.New("edit needs a list of edits, each with oldText and newText")
	}
	if len(replacements) > maxChanges {
		return errTooMany
	}
	edit.Apply = func(old []byte) ([]byte, error) { return replaceAll(string(old), replacements) }
	edit.Replace = func(old, accepted []byte) error {
		delete(params, "oldText")
		delete(params, "newText")
		params["edits"] = []replacement{{strings.TrimPrefix(string(old), byteOrderMark), strings.TrimPrefix(string(accepted), byteOrderMark)}}
		return nil
	}
	return nil
}

// replaceAll matches every replacement against the original, whatever the line endings of either.
func replaceAll(old string, replacements []replacement) ([]byte, error) {
	type span struct {
		start, end int
		text       string
	}
	var spans []span
	plain := toLF(old)
	for _, r := range replacements {
		wanted := toLF(r.OldText)
		if wanted == "" || strings.Count(plain, wanted) != 1 {
			return nil, ErrNoMatch
		}
		start := skip(old, strings.Index(plain, wanted))
		end := start + skip(old[start:], len(wanted))
		spans = append(spans, span{start, end, withEndings(toLF(r.NewText), endingsAt(old, start, end))})
	}
	slices.SortFunc(spans, func(a, b span) int { return a.start - b.start })
	result, done := []byte{}, 0
	for _, s := range spans {
		if s.start < done {
			return nil, ErrNoMatch
		}
		result, done = append(result, old[done:s.start]+s.text...), s.end
	}
	return append(result, old[done:]...), nil
}

// skip returns the offset in text of what is at an offset in toLF(text).
func skip(text string, offset int) (at int) {
	for ; offset > 0; offset-- {
		if at++; strings.HasPrefix(text[at-1:], "\r\n") {
			at++
		}
	}
	return at
}

// endingsAt returns the line endings within a span, or else the nearest one.
func endingsAt(text string, start, end int) (endings []string) {
	for _, l := range splitLines(text[start:end]) {
		if l.ending != "" {
			endings = append(endings, l.ending)
		}
	}
	if len(endings) > 0 {
		return endings
	}
	if at := strings.IndexAny(text[end:], "\r\n"); at >= 0 {
		return []string{endingAt(text[end+at:])}
	}
	before := text[:strings.LastIndexAny(text[:start], "\r\n")+1]
	if strings.HasSuffix(before, "\r\n") {
		return []string{"\r\n"}
	}
	return []string{cmp.Or(before[max(len(before)-1, 0):], "\n")}
}

// withEndings gives a text's lines the endings of those that they replace. A shorter text takes the last ones.
func withEndings(text string, endings []string) string {
	parts := strings.Split(text, "\n")
	endings = endings[max(len(endings)-(len(parts)-1), 0):]
	for i := range parts[1:] {
		parts[i] += endings[min(i, len(endings)-1)]
	}
	return strings.Join(parts, "")
}
