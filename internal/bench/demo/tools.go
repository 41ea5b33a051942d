package demo

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"cikada/internal/bench/scenario"
)

// toolParams is the union of the parameters of OpenClaw's tools that exist here.
type toolParams struct {
	Path    string     `json:"path"`
	Content string     `json:"content"`
	Edits   []textEdit `json:"edits"`
	Command string     `json:"command"`
}

type textEdit struct {
	OldText string `json:"oldText"`
	NewText string `json:"newText"`
}

func (m machine) useTool(ctx context.Context, tool string, params map[string]any) (string, error) {
	encoded, err := json.Marshal(params)
	if err != nil {
		return "", err
	}
	var p toolParams
	if err := json.Unmarshal(encoded, &p); err != nil {
		return "", err
	}
	switch tool {
	case "read":
		return m.home.Read(p.Path)
	case "write":
		return "", m.home.Write(scenario.File{Path: p.Path, Content: p.Content})
	case "edit":
		return "", m.edit(p.Path, p.Edits)
	case "exec":
		output, err := m.command(ctx, "sh", "-c", p.Command).CombinedOutput()
		return string(output), err
	}
	return "", fmt.Errorf("there is no tool %q", tool)
}

func (m machine) edit(path string, edits []textEdit) error {
	content, err := m.home.Read(path)
	if err != nil {
		return err
	}
	for _, edit := range edits {
		if found := strings.Count(content, edit.OldText); found != 1 {
			return fmt.Errorf("%q occurs %d times in %s, not once", edit.OldText, found, path)
		}
		content = strings.Replace(content, edit.OldText, edit.NewText, 1)
	}
	return m.home.Write(scenario.File{Path: path, Content: content})
}
