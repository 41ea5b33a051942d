package main_test

import (
	"encoding/json"
	"strings"
)

// carryOut does what OpenClaw's tools do. It shares no code with Cikada's own reading of them.
func (h *home) carryOut(tool string, params object) result {
	h.Helper()
	var call struct {
		Path, Content, Input, Command, Workdir string
		Env                                    map[string]string
		Edits                                  []struct{ OldText, NewText string }
	}
	encoded, err := json.Marshal(params)
	h.must(err)
	h.decode(string(encoded), &call)
	switch tool {
	case "write":
		h.write(call.Path, call.Content)
	case "edit":
		for _, edit := range call.Edits {
			h.replace(call.Path, edit.OldText, edit.NewText)
		}
	case "apply_patch":
		h.applyPatch(call.Input)
	case "exec":
		command := h.command("/bin/sh", "-c", call.Command)
		command.Dir, command.Env = h.path(call.Workdir), append([]string{}, h.env...)
		for name, value := range call.Env {
			command.Env = append(command.Env, name+"="+value)
		}
		return h.finish(command)
	}
	return result{}
}

func (h *home) replace(name, oldText, newText string) {
	h.Helper()
	content := h.read(name)
	if strings.Count(content, oldText) != 1 {
		h.Fatalf("a host would refuse this change, since %q is not in %s exactly once:\n%s", oldText, name, content)
	}
	h.write(name, strings.Replace(content, oldText, newText, 1))
}

// applyPatch knows added, deleted and updated files. Each hunk needs a line of the old file.
func (h *home) applyPatch(patch string) {
	h.Helper()
	for section := range strings.SplitSeq(strings.TrimSuffix(patch, "\n*** End Patch"), "\n*** ") {
		header, body, _ := strings.Cut(section+"\n", "\n")
		switch verb, name, _ := strings.Cut(header, " File: "); verb {
		case "*** Begin Patch":
		case "Add":
			h.write(name, linesMarked(body, "+"))
		case "Delete":
			h.remove(name)
		case "Update":
			for hunk := range strings.SplitSeq(strings.TrimPrefix(body, "@@\n"), "@@\n") {
				h.replace(name, linesMarked(hunk, " -"), linesMarked(hunk, " +"))
			}
		default:
			h.Fatalf("the test's host does not know %q", header)
		}
	}
}

func linesMarked(hunk, marks string) (text string) {
	for line := range strings.Lines(hunk) {
		if strings.Contains(marks, line[:1]) {
			text += line[1:]
		}
	}
	return text
}
