package host

import (
	"cmp"
	"encoding/json"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"cikada/internal/realpath"
	"cikada/internal/state"
	"cikada/internal/text"
)

// Call is a host's tool call under the name and parameters of docs/hook.md.
type Call struct {
	Tool   string
	Params map[string]any
	// Rewrite returns the host's input for parameters that Cikada changed. Without it, or if it returns nil, such a call is refused.
	Rewrite func(params map[string]any) map[string]any
	// Inward calls touch only the conversation, and are not looked at.
	Inward bool
	// Unseen calls can use files that neither their parameters nor the sandbox show, so no file rests for them.
	Unseen bool
	// Refusal says why the call cannot be checked.
	Refusal string
}

// Input is what the model gave a host's tool, and the folder that its paths start from.
type Input struct {
	Fields map[string]any
	Dir    string
}

// Text returns a field that is a string.
func (in Input) Text(key string) string {
	value, _ := in.Fields[key].(string)
	return value
}

// With returns the fields with some replaced.
func (in Input) With(fields map[string]any) map[string]any {
	changed := map[string]any{}
	maps.Copy(changed, in.Fields)
	maps.Copy(changed, fields)
	return changed
}

// Absolute keeps "..", which means something else after a link.
func (in Input) Absolute(path string) string {
	if filepath.IsAbs(path) || path == "~" || strings.HasPrefix(path, "~/") {
		return path
	}
	return strings.TrimSuffix(in.Dir+"/"+path, "/")
}

// Unclear refuses a path that hosts take for different files: some trim it, some expand "~anna", and some keep "~" as a folder's name.
func Unclear(path string) (refusal string) {
	first, rest, _ := strings.Cut(path, "/")
	if strings.TrimLeftFunc(path, unicode.IsSpace) != path || strings.ContainsRune(path, 0) ||
		strings.HasPrefix(first, "~") && (first != "~" || slices.Contains(strings.Split(rest, "/"), "..")) {
		return "Cikada cannot tell which file " + text.Quote(path) + " means. Give its whole path, from /."
	}
	return ""
}

// thenExit ends the shell before it reaches the agent's own words. One with job control
// ignores the first exit if Ctrl-Z has stopped the wrapper.
const thenExit = "; exit; exit"

// Shell is a command in the field key, to run in a folder that may be empty. Hosts apply the owner's
// rules to the command that a hook returns, so the original stays there to be read, after an exit.
func (in Input) Shell(key, folder string) Call {
	params := map[string]any{"command": in.Fields[key], "workdir": in.Absolute(folder)}
	return Call{Tool: "exec", Params: params, Rewrite: func(wrapped map[string]any) map[string]any {
		wrapper, _ := wrapped["command"].(string)
		script, _ := params["command"].(string)
		return in.With(map[string]any{key: wrapper + thenExit + "\n" + script})
	}}
}

// Read reads one file, or lists one folder.
func (in Input) Read(path string) Call {
	return Call{Tool: "read", Params: map[string]any{"path": in.Absolute(path)}, Refusal: Unclear(path)}
}

// Search reads all that lies under a path.
func (in Input) Search(path string) Call {
	return Call{Tool: "read", Params: map[string]any{"path": in.Absolute(path), "recursive": true}, Refusal: Unclear(path)}
}

// Write replaces a file with the field contentKey.
func (in Input) Write(path, contentKey string) Call {
	return Call{Tool: "write", Params: map[string]any{"path": in.Absolute(path), "content": in.Fields[contentKey]}, Refusal: Unclear(path),
		Rewrite: func(params map[string]any) map[string]any {
			return in.With(map[string]any{contentKey: params["content"]})
		}}
}

// Edit replaces the field oldKey by newKey in a file, once or wherever it stands. No old text makes a new file.
func (in Input) Edit(path, oldKey, newKey string, everywhere bool) Call {
	oldText, newText := in.Text(oldKey), in.Text(newKey)
	if oldText == "" {
		return in.Write(path, newKey)
	}
	if everywhere {
		if content := string(ReadFile(in.Absolute(path))); strings.Contains(content, oldText) {
			oldText, newText = content, strings.ReplaceAll(content, oldText, newText)
		}
	}
	params := map[string]any{"path": in.Absolute(path), "edits": []any{map[string]any{"oldText": oldText, "newText": newText}}}
	return Call{Tool: "edit", Params: params, Refusal: Unclear(path), Rewrite: func(params map[string]any) map[string]any {
		var edits []struct{ OldText, NewText string }
		if data, err := json.Marshal(params["edits"]); err != nil || json.Unmarshal(data, &edits) != nil || len(edits) != 1 {
			return nil
		}
		return in.With(map[string]any{oldKey: edits[0].OldText, newKey: edits[0].NewText})
	}}
}

// Patch is a patch in the format of apply_patch, in the field key.
func (in Input) Patch(key string) Call {
	lines := strings.Split(in.Text(key), "\n")
	inHunk, refusal := false, ""
	for i, line := range lines {
		// Within a hunk, an indented marker is a line of the file.
		if !inHunk {
			line = strings.TrimSpace(line)
		}
		for _, marker := range []string{"*** Add File: ", "*** Delete File: ", "*** Update File: ", "*** Move to: "} {
			if path, found := strings.CutPrefix(line, marker); found {
				path = strings.TrimSpace(path)
				refusal = cmp.Or(refusal, Unclear(path))
				lines[i], inHunk = marker+in.Absolute(path), marker == "*** Update File: " || marker == "*** Move to: "
			}
		}
	}
	return Call{Tool: "apply_patch", Params: map[string]any{"input": strings.Join(lines, "\n")}, Refusal: refusal,
		Rewrite: func(params map[string]any) map[string]any { return in.With(map[string]any{key: params["input"]}) }}
}

// As is a tool that Cikada reads by a name and its fields, such as web_fetch or an MCP server's "server__tool".
func (in Input) As(tool string) Call {
	return Call{Tool: tool, Params: in.Fields, Rewrite: func(params map[string]any) map[string]any { return params }}
}

// ReadFile returns a regular file of at most a state file's size, or nil.
func ReadFile(path string) []byte {
	file, err := realpath.Open(realpath.Resolve(path))
	if err != nil {
		return nil
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() || info.Size() > state.MaxFileSize {
		return nil
	}
	content, _ := io.ReadAll(file) // what is cut short matches nothing
	return content
}
