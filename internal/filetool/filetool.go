// Package filetool reads the calls of the file tools: write, edit and apply_patch.
// It works out what a call would leave in each file, and rewrites a call to leave something else.
package filetool

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
)

// ErrNoMatch means that a call's old text is not in the file exactly once.
var ErrNoMatch = errors.New("its old text does not match the file exactly once; read the file and try again")

// maxChanges bounds the replacements, hunks and files of one call, since each takes a pass over its file.
const maxChanges = 1000

var errTooMany = fmt.Errorf("it makes more than %d changes; split it over several calls", maxChanges)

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
	edit.Apply = func(old []byte) ([]byte, error) {
		if !appends {
			return append([]byte{}, content...), nil
		}
		result := append([]byte{}, old...)
		if len(old) > 0 && old[len(old)-1] != '\n' && content != "" && content[0] != '\n' {
			result = append(result, '\n')
		}
		return append(result, content...), nil
	}
	edit.Replace = func(old, accepted []byte) error {
		if appends {
			var extends bool
			if accepted, extends = bytes.CutPrefix(accepted, old); !extends {
				return errors.New("a memory flush can only add to the file; write just the new entries")
			}
		}
		params["content"] = string(accepted)
		return nil
	}
	return nil
}
