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
	switch {
	case w.HasTasks(name):
		c.format, c.tasks = tasks, task.Tasks(filepath.Base(name), data)
		for _, t := range c.tasks {
			c.addString(t.Text)
		}
	case isRecords(name, data):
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

func isRecords(name string, data []byte) bool {
	opening := bytes.TrimSpace(data)
	return !isMarkdown(name) && len(opening) > 0 && (opening[0] == '{' || opening[0] == '[') && json.Valid(data)
}

// addString finds a string's line by a search of the file, which only the first few hundred get.
func (c *content) addString(said string) {
	const mostSearches = 500
	line := 1
	if len(c.Entries) >= mostSearches {
		line = c.Entries[len(c.Entries)-1].Line
	} else if at := bytes.Index(c.bytes, []byte(strings.SplitN(said, "\n", 2)[0])); at >= 0 {
		line += bytes.Count(c.bytes[:at], []byte("\n"))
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
