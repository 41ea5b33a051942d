package hermes

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"cikada/internal/host"
)

const divider = "\n§\n"

// operation is one change by the memory tool.
type operation struct {
	Action  string `json:"action"`
	Content string `json:"content,omitempty"`
	OldText string `json:"old_text,omitempty"`
}

// memory reads a call of the memory tool as a write of the whole file, and turns what is accepted back into operations.
func memory(in host.Input, home string) host.Call {
	var call struct {
		operation
		Target     string
		Operations []operation
	}
	if data, err := json.Marshal(in.Fields); err != nil || json.Unmarshal(data, &call) != nil {
		return host.Call{Refusal: "Cikada cannot read this call. Give content and old_text as strings, and operations as a list of objects."}
	}
	if len(call.Operations) == 0 {
		call.Operations = []operation{call.operation}
	}
	path := filepath.Join(home, "memories", "MEMORY.md")
	if call.Target == "user" {
		path = filepath.Join(home, "memories", "USER.md")
	}
	old := sectionsOf(string(host.ReadFile(path)))
	sections := slices.Clone(old)
	for _, change := range call.Operations {
		sections = change.applyTo(sections)
	}
	return host.Call{Tool: "write", Params: map[string]any{"path": path, "content": strings.Join(sections, divider)},
		Rewrite: func(params map[string]any) map[string]any {
			accepted, _ := params["content"].(string)
			operations := operationsBetween(old, sectionsOf(accepted))
			if len(operations) == 0 {
				return nil
			}
			return map[string]any{"target": in.Fields["target"], "operations": operations}
		}}
}

func sectionsOf(file string) (sections []string) {
	for section := range strings.SplitSeq(strings.ReplaceAll(file, "\r\n", "\n"), divider) {
		if section = strings.TrimSpace(section); section != "" && !slices.Contains(sections, section) {
			sections = append(sections, section)
		}
	}
	return sections
}

// applyTo takes a replacement that matches nothing for an addition, so that no text goes unchecked. Hermes reports the mismatch.
func (o operation) applyTo(sections []string) []string {
	content, oldText := strings.TrimSpace(o.Content), strings.TrimSpace(o.OldText)
	at := slices.IndexFunc(sections, func(section string) bool { return oldText != "" && strings.Contains(section, oldText) })
	switch {
	case o.Action == "remove" && at >= 0:
		return slices.Delete(sections, at, at+1)
	case o.Action == "remove" || content == "":
	case o.Action == "replace" && at >= 0:
		sections[at] = content
	case !slices.Contains(sections, content):
		return append(sections, content)
	}
	return sections
}

func operationsBetween(old, accepted []string) (operations []operation) {
	added := slices.DeleteFunc(slices.Clone(accepted), func(section string) bool { return slices.Contains(old, section) })
	for _, section := range old {
		switch {
		case slices.Contains(accepted, section):
		case len(added) > 0:
			operations, added = append(operations, operation{Action: "replace", OldText: section, Content: added[0]}), added[1:]
		default:
			operations = append(operations, operation{Action: "remove", OldText: section})
		}
	}
	for _, section := range added {
		operations = append(operations, operation{Action: "add", Content: section})
	}
	return operations
}
