package task

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"cikada/internal/json5"
)

// ErrNotFound is returned by [Without] for a task that the file does not hold.
var ErrNotFound = errors.New("the file does not hold this task")

// Without takes out the first task with the field, id and text of t. One that is in no list becomes "".
func Without(base string, content []byte, t Task) ([]byte, error) {
	return rewrite(content, func(src []byte, root *json5.Node) ([]byte, error) {
		tasks := slices.DeleteFunc(locate(base, src, root), func(p placed) bool {
			return p.Field != t.Field || p.ID != t.ID || p.Text != t.Text
		})
		if len(tasks) == 0 {
			return nil, ErrNotFound
		}
		// Of two that read alike, one may be done and the other not.
		p := tasks[max(0, slices.IndexFunc(tasks, func(p placed) bool { return p.Open == t.Open }))]
		if p.list == nil {
			return splice(src, p.node, []byte(`""`)), nil
		}
		list, err := json5.Remove(src[p.list.Start:p.list.End], nil, p.index)
		return splice(src, p.list, list), err
	})
}

// With puts t.Value in: it replaces a single value, or the todo with the same id in t.Field, and else appends.
// Empty content stands for a new file.
func With(base string, content []byte, t Task) ([]byte, error) {
	slots := slotsOf(base)
	at := slices.IndexFunc(slots, func(s slot) bool { return s.field == t.Field })
	if at < 0 {
		return nil, fmt.Errorf("%s keeps no tasks in %q", base, t.Field)
	}
	if !json.Valid(t.Value) {
		return nil, fmt.Errorf("the value for %s is not JSON", t.Field)
	}
	if src, e := decode(content); len(bytes.TrimSpace(src)) == 0 {
		content = e.encode([]byte("{}\n"))
	}
	return rewrite(content, func(src []byte, root *json5.Node) ([]byte, error) {
		path := strings.Split(t.Field, ".")
		if !slots[at].list {
			return json5.Set(src, path, t.Value)
		}
		for _, p := range locate(base, src, root) {
			if t.ID != "" && p.ID == t.ID && p.Field == t.Field {
				return replace(src, p.node, t.Value)
			}
		}
		return json5.Append(src, path, t.Value)
	})
}

// replace writes value in the style and at the indentation of the node whose place it takes.
func replace(src []byte, n *json5.Node, value json.RawMessage) ([]byte, error) {
	line := src[bytes.LastIndexAny(src[:n.Start], "\r\n")+1 : n.Start]
	margin := line[:len(line)-len(bytes.TrimLeft(line, " \t"))]
	written, err := json5.Set(slices.Concat(margin, src[n.Start:n.End]), nil, value)
	return splice(src, n, bytes.TrimPrefix(written, margin)), err
}

// MapStrings rewrites the string values that edit changes, and no other byte. Keys are not passed to edit.
func MapStrings(content []byte, edit func(string) string) ([]byte, error) {
	return rewrite(content, func(src []byte, root *json5.Node) ([]byte, error) {
		var out []byte
		done := 0
		walk(root, "", "", func(_, _ string, n *json5.Node) {
			if text, ok := stringOf(n); ok {
				if edited := edit(text); edited != text {
					out = append(append(out, src[done:n.Start]...), quote(edited)...)
					done = n.End
				}
			}
		})
		return append(out, src[done:]...), nil
	})
}

// walk visits values in the order of the source, with their key and the key above. Elements take their list's keys.
func walk(n *json5.Node, parent, key string, visit func(parent, key string, n *json5.Node)) {
	visit(parent, key, n)
	for _, item := range n.Items {
		if n.Kind == json5.Array {
			walk(item.Value, parent, key, visit)
		} else {
			walk(item.Value, key, item.Key, visit)
		}
	}
}

func rewrite(content []byte, edit func(src []byte, root *json5.Node) ([]byte, error)) ([]byte, error) {
	src, e := decode(content)
	root, err := json5.Parse(src)
	if err != nil {
		return nil, fmt.Errorf("the file is not JSON, so repair or restore it first: %w", err)
	}
	if src, err = edit(src, root); err != nil {
		return nil, err
	}
	return e.encode(src), nil
}

func splice(src []byte, n *json5.Node, text []byte) []byte {
	return slices.Concat(src[:n.Start], text, src[n.End:])
}

func quote(text string) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes
	return bytes.TrimSpace(out.Bytes())
}
