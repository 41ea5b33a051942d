package task

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"cikada/internal/json5"
	"cikada/internal/secret"
	"cikada/internal/text"
)

const (
	// MaxProblems is how many problems Check reports.
	MaxProblems  = 20
	maxFieldName = 32
)

// Problem is one reason to refuse a file.
type Problem struct {
	// Field is such as "todos[2].command", or the file's name for a fault of the whole file.
	Field string
	// Reason says what is wrong and what to write instead. It never quotes a value.
	Reason string
	// Value tells one faulty value from another. It is not for showing.
	Value string
}

// Check returns the first twenty problems of a task file, in the file's order, or nil if it has none.
func Check(base string, content []byte) []Problem {
	if !IsName(base) {
		return []Problem{{Field: shorten(base), Reason: "is no task file; use state.json or todos.json"}}
	}
	root, reason := parseStrictly(content)
	if reason != "" {
		return []Problem{{base, reason, string(content)}}
	}
	c := checker{base: base}
	c.value("", root, schemaOf(base))
	return c.problems
}

type checker struct {
	base     string
	problems []Problem
}

func (c *checker) refuse(field string, n *json5.Node, reason string) {
	if reason != "" && len(c.problems) < MaxProblems {
		c.problems = append(c.problems, Problem{cmp.Or(field, c.base), reason, fmt.Sprint(n.Decode())})
	}
}

func (c *checker) value(field string, n *json5.Node, s *schema) {
	switch kind := typeOf(n); {
	case len(c.problems) == MaxProblems:
	case !slices.Contains(s.Type, kind):
		c.refuse(field, n, "has the wrong type ("+kind+"); write "+s.Description)
	case kind == "object":
		c.object(field, n, s)
	case kind == "array":
		c.array(field, n, s)
	case kind == "string":
		value, _ := stringOf(n)
		c.refuse(field, n, stringFault(value, s))
	case kind == "integer":
		if number, _ := n.Decode().(float64); number < s.Minimum || number > s.Maximum {
			c.refuse(field, n, "is out of range; write "+s.Description)
		}
	}
}

func (c *checker) object(field string, n *json5.Node, s *schema) {
	if field != "" {
		field += "."
	}
	seen := map[string]bool{}
	for _, item := range n.Items {
		switch property := s.Properties[item.Key]; {
		case len(c.problems) == MaxProblems:
			return
		case property == nil:
			known := strings.Join(slices.Sorted(maps.Keys(s.Properties)), ", ")
			c.refuse(field+shorten(item.Key), item.Value, "is an unknown field; remove it, or use one of "+known)
		case seen[item.Key]:
			c.refuse(field+item.Key, item.Value, "appears twice; keep one")
		default:
			c.value(field+item.Key, item.Value, property)
		}
		seen[item.Key] = true
	}
}

func (c *checker) array(field string, n *json5.Node, s *schema) {
	if len(n.Items) > s.MaxItems {
		c.refuse(field, n, fmt.Sprintf("has too many items; keep at most %d", s.MaxItems))
		return
	}
	seen := map[string]bool{}
	for i, item := range n.Items {
		element := fmt.Sprintf("%s[%d]", field, i)
		if id, ok := stringOf(item.Value.Find("id")); ok {
			if seen[id] {
				c.refuse(element+".id", item.Value.Find("id"), "repeats an earlier id; give each todo its own")
			}
			seen[id] = true
		}
		c.value(element, item.Value, s.Items)
	}
}

func stringFault(value string, s *schema) string {
	switch {
	case slices.Contains(s.Enum, value):
		return ""
	case s.Enum == nil && utf8.RuneCountInString(value) > s.MaxLength:
		return fmt.Sprintf("is too long; write at most %d characters", s.MaxLength)
	case s.Format == "project-path":
		return cmp.Or(pathFault(value), hazard(value))
	case s.Enum != nil, s.Pattern != "" && !s.pattern().MatchString(value):
		return "is not in the expected form; write " + s.Description
	}
	return hazard(value)
}

func typeOf(n *json5.Node) string {
	switch n.Kind {
	case json5.Object:
		return "object"
	case json5.Array:
		return "array"
	}
	switch value := n.Decode().(type) {
	case string:
		return "string"
	case bool:
		return "boolean"
	case float64:
		if value == math.Trunc(value) {
			return "integer"
		}
		return "number"
	}
	return "null"
}

// shorten makes a name safe to show, since whoever wrote the file chose it.
func shorten(name string) string {
	name, _ = secret.Redact(name)
	if runes := []rune(name); len(runes) > maxFieldName {
		name = string(runes[:maxFieldName]) + "…"
	}
	return cmp.Or(text.Plain(name), `""`)
}
