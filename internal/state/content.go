package state

import (
	"bytes"
	"encoding/json"
	"path/filepath"
	"strings"

	"cikada/internal/entry"
	"cikada/internal/task"
)

type format int

const (
	markdown format = iota
	tasks           // state.json or todos.json, whose entries are its tasks
	records         // any other JSON, whose entries are its strings
)

// content is one version of a state file, read as entries.
type content struct {
	// bytes are nil for no file.
	bytes  []byte
	format format
	entry.Document
	// tasks has the task of each entry of a task file.
	tasks []task.Task
}

// HasTasks reports whether a state file is one of tasks.
func (w Workspace) HasTasks(name string) bool {
	return strings.HasSuffix(name, ".json") && IsFile(name) && task.IsName(filepath.Base(name))
}

func (w Workspace) parse(name string, data []byte) content {
	c := content{bytes: data}
	opening := bytes.TrimSpace(data)
	switch {
	case w.HasTasks(name):
		c.format, c.tasks = tasks, task.Tasks(filepath.Base(name), data)
		for _, t := range c.tasks {
			c.addString(t.Text)
		}
	case !isMarkdown(name) && len(opening) > 0 && (opening[0] == '{' || opening[0] == '[') && json.Valid(data):
		c.format = records
		_, _ = task.MapStrings(data, func(said string) string { // it is valid
			c.addString(said)
			return said
		})
	case w.Kind(name).InSections:
		c.Document = entry.Parse(data).InSections()
	default:
		c.Document = entry.Parse(data)
	}
	return c
}

func (c *content) addString(said string) {
	first, _, _ := strings.Cut(said, "\n")
	before, _, found := bytes.Cut(c.bytes, []byte(first))
	line := 1
	if found {
		line += bytes.Count(before, []byte("\n"))
	}
	c.Entries = append(c.Entries, entry.Entry{Type: entry.Paragraph, Raw: said, Text: strings.TrimSpace(said), Line: line})
}

// prose is Markdown as it is, and the strings of JSON as paragraphs.
func (c content) prose() string {
	if c.format == markdown {
		return string(c.bytes)
	}
	return strings.Join(textsOf(c.Entries), "\n\n")
}

// texts is the set of what its entries say.
func (c content) texts() map[string]bool {
	texts := make(map[string]bool, len(c.Entries))
	for _, e := range c.Entries {
		if e.Text != "" {
			texts[e.Text] = true
		}
	}
	return texts
}

// isFrame reports whether an entry only gives others their shape.
func isFrame(e entry.Entry) bool {
	return e.Type == entry.Heading || e.Type == entry.TableHead || e.Type == entry.Break
}
