// Package task reads, checks and edits the files from which an agent recovers its work: state.json and todos.json,
// as the context-relay skill writes them. It touches no disk.
//
// The two schema files define the shapes and bounds. Every function takes UTF-8 or UTF-16, with or without
// a byte order mark, and edits keep the encoding and the line endings.
package task

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"cikada/internal/json5"
)

const (
	stateName = "state.json"
	todosName = "todos.json"
)

// IsName reports whether base is state.json or todos.json, in any case, since a Mac opens them all alike.
func IsName(base string) bool { return strings.EqualFold(base, stateName) || isTodos(base) }

func isTodos(base string) bool { return strings.EqualFold(base, todosName) }

// Task is one todo, or one value of state.json that can carry an instruction.
type Task struct {
	// Field is its place without indices, such as "todos" or "progress.next_steps".
	Field string
	// ID is a todo's id.
	ID string
	// Text is its free text and paths, one to a line. It leaves out status, priority, ids and timestamps,
	// so that it changes only when the task's meaning does.
	Text string
	// Open is false for what is completed or cancelled.
	Open bool
	// Value is the task as compact JSON.
	Value json.RawMessage
}

// A slot is a field that holds a task, or a list of them.
type slot struct {
	field        string
	list, closed bool
}

func slotsOf(base string) []slot {
	switch {
	case !IsName(base):
		return nil
	case isTodos(base):
		return []slot{{"todos", true, false}, {"completed", true, true}, {"cancelled", true, true}}
	}
	return []slot{
		{field: "current_task"}, {field: "task"}, {field: "progress.in_progress"},
		{field: "progress.next_steps", list: true}, {field: "progress.blocked", list: true},
		{field: "progress.completed", list: true, closed: true},
		{field: "notes"}, {field: "expected_output"}, {field: "input_files", list: true},
		{field: "result"}, {field: "report_file"}, {field: "output_files", list: true},
	}
}

// Tasks returns the tasks of a file, leaving out those without text.
// It also reads what it can of a file that [Check] refuses.
func Tasks(base string, content []byte) []Task {
	src, _ := decode(content)
	root, err := json5.Parse(src)
	if err != nil {
		if root, err = json5.Parse(src[:firstValueEnd(src)]); err != nil {
			return nil
		}
	}
	var tasks []Task
	for _, p := range locate(base, src, root) {
		if p.Text != "" {
			tasks = append(tasks, p.Task)
		}
	}
	return tasks
}

// A placed task knows its node, and its list and index if it is in one.
type placed struct {
	Task
	node, list *json5.Node
	index      int
}

func locate(base string, src []byte, root *json5.Node) []placed {
	var found []placed
	for _, s := range slotsOf(base) {
		for _, node := range members(root, strings.Split(s.field, ".")) {
			if !s.list || node.Kind != json5.Array {
				found = append(found, placed{Task: s.read(src, node), node: node})
				continue
			}
			for i, item := range node.Items {
				found = append(found, placed{s.read(src, item.Value), item.Value, node, i})
			}
		}
	}
	return found
}

// members includes the values that a duplicate key hides from a parser, since a model reads those too.
func members(n *json5.Node, path []string) []*json5.Node {
	if len(path) == 0 {
		return []*json5.Node{n}
	}
	var found []*json5.Node
	for _, item := range n.Items {
		if item.Key == path[0] {
			found = append(found, members(item.Value, path[1:])...)
		}
	}
	return found
}

func (s slot) read(src []byte, n *json5.Node) Task {
	id, _ := stringOf(n.Find("id"))
	status, _ := stringOf(n.Find("status"))
	var value bytes.Buffer
	if json.Compact(&value, src[n.Start:n.End]) != nil {
		strict, _ := json.Marshal(n.Decode())
		value.Write(strict)
	}
	isClosed := s.closed || s.field == "todos" && (status == "completed" || status == "cancelled")
	return Task{s.field, id, strings.Join(texts(n), "\n"), !isClosed, value.Bytes()}
}

// texts returns the free text under a node, in an order that does not depend on the order of its keys.
func texts(n *json5.Node) []string {
	if text, _ := stringOf(n); strings.TrimSpace(text) != "" {
		return []string{text}
	}
	items := slices.Clone(n.Items)
	slices.SortStableFunc(items, func(a, b json5.Item) int { return strings.Compare(sortKey(a.Key), sortKey(b.Key)) })
	var found []string
	for _, item := range items {
		if !isBookkeeping(item.Key) {
			found = append(found, texts(item.Value)...)
		}
	}
	return found
}

func sortKey(key string) string {
	if i := slices.Index([]string{"title", "item", "description", "reason", "notes"}, key); i >= 0 {
		return string(rune(i))
	}
	return key
}

func isBookkeeping(key string) bool {
	switch key {
	case "id", "status", "priority", "blocked_by", "blocking", "created", "updated", "completed_at", "cancelled_at", "due_date", "since":
		return true
	}
	return false
}

func stringOf(n *json5.Node) (string, bool) {
	if n == nil || n.Kind != json5.Scalar {
		return "", false
	}
	text, ok := n.Decode().(string)
	return text, ok
}
