// Package filetool reads the calls of the file tools: write, edit and apply_patch.
// It works out what a call would leave in each file, and rewrites a call to leave something else.
package filetool

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// ErrNoMatch means that a call's old text is not in the file exactly once.
var ErrNoMatch = errors.New("its old text does not match the file exactly once; read the file and try again")

// Edit is what a call does to one file.
type Edit struct {
	// Path is as the model typed it.
	Path string
	// Apply returns the new content for the old. Nil is no file.
	Apply func(old []byte) ([]byte, error)
	// Replace changes the call so that the file goes from old to content instead.
	Replace func(old, content []byte) error
}

// Call is one call of a file tool.
type Call struct {
	Edits []Edit
	// Params returns the call's parameters with all replacements, or nil if nothing is left of it.
	Params func() map[string]any
}

// Parse reads a call. With appends, write adds to the file, as it does in a memory flush.
func Parse(tool string, params map[string]any, appends bool) (Call, error) {
	params = maps.Clone(params)
	if tool == "apply_patch" {
		return parsePatch(params)
	}
	path := PathParam(params)
	if path == "" {
		return Call{}, fmt.Errorf("%s needs a path", tool)
	}
	parse, edit := parseEdit, Edit{Path: path}
	if tool == "write" {
		parse = func(params map[string]any, edit *Edit) error { return parseWrite(params, edit, appends) }
	}
	if err := parse(params, &edit); err != nil {
		return Call{}, err
	}
	replace, empty := edit.Replace, false
	edit.Replace = func(old, content []byte) error {
		empty = string(old) == string(content)
		return replace(old, content)
	}
	return Call{Edits: []Edit{edit}, Params: func() map[string]any {
		if empty {
			return nil
		}
		return params
	}}, nil
}

// PathParam returns the path of a call that names one file.
func PathParam(params map[string]any) string {
	for _, name := range []string{"path", "file_path", "filePath"} {
		if path, _ := params[name].(string); path != "" {
			return path
		}
	}
	return ""
}

func parseWrite(params map[string]any, edit *Edit, appends bool) error {
	content, ok := params["content"].(string)
	if !ok {
		return errors.New("write needs its content as a string")
	}
	start := func(old []byte) string {
		if !appends || len(old) == 0 || strings.HasPrefix(content, string(old)) {
			return ""
		}
		return strings.TrimSuffix(string(old), "\n") + "\n"
	}
	edit.Apply = func(old []byte) ([]byte, error) { return append([]byte{}, start(old)+content...), nil }
	edit.Replace = func(old, accepted []byte) error {
		params["content"] = strings.TrimPrefix(string(accepted), start(old))
		return nil
	}
	return nil
}

type replacement struct {
	OldText string `json:"oldText"`
	NewText string `json:"newText"`
}

func parseEdit(params map[string]any, edit *Edit) error {
	// Models send the list as a JSON string too, or one replacement without a list.
	var replacements []replacement
	listed, isText := params["edits"].(string)
	if !isText {
		encoded, _ := json.Marshal(params["edits"])
		listed = string(encoded)
	}
	err := json.Unmarshal([]byte(listed), &replacements)
	oldText, hasOld := params["oldText"].(string)
	newText, hasNew := params["newText"].(string)
	if single := (replacement{oldText, newText}); hasOld && hasNew && !slices.Contains(replacements, single) {
		replacements = append(replacements, single)
	}
	if err != nil || len(replacements) == 0 {
		return errors.New("edit needs a list of edits, each with oldText and newText")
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

const byteOrderMark = "\uFEFF"

// replaceAll matches every replacement against the original, in the file's own line endings.
func replaceAll(old string, replacements []replacement) ([]byte, error) {
	type span struct {
		start, end int
		text       string
	}
	var spans []span
	for _, r := range replacements {
		if strings.Contains(old, "\r\n") && (!strings.Contains(r.OldText, "\n") || !strings.Contains(old, r.OldText)) {
			r = replacement{toCRLF(r.OldText), toCRLF(r.NewText)}
		}
		if r.OldText == "" || strings.Count(old, r.OldText) != 1 {
			return nil, ErrNoMatch
		}
		start := strings.Index(old, r.OldText)
		spans = append(spans, span{start, start + len(r.OldText), r.NewText})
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

func toCRLF(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\n", "\r\n")
}
