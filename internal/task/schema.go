package task

import (
	_ "embed"
	"encoding/json"
	"regexp"
	"strings"
	"sync"
)

var (
	//go:embed state.schema.json
	stateSource []byte
	//go:embed todos.schema.json
	todosSource []byte

	stateSchema = sync.OnceValue(func() *schema { return load(stateSource) })
	todosSchema = sync.OnceValue(func() *schema { return load(todosSource) })
)

// A schema has the keywords that the two files use. A general validator stops at the first fault, quotes the value
// and does not give the field's path, so the checker applies these itself, and a test holds it to such a validator.
type schema struct {
	Dialect              string             `json:"$schema"`
	Comment              string             `json:"$comment"`
	Ref                  string             `json:"$ref"`
	Defs                 map[string]*schema `json:"$defs"`
	Title                string
	Description          string // completes "write …"
	Type                 types
	Properties           map[string]*schema
	AdditionalProperties bool
	Items                *schema
	MaxItems, MaxLength  int
	Minimum, Maximum     float64
	Enum                 []string
	Pattern, Format      string

	pattern func() *regexp.Regexp
}

type types []string

func (t *types) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		data = []byte("[" + string(data) + "]")
	}
	return json.Unmarshal(data, (*[]string)(t))
}

func schemaOf(base string) *schema {
	if isTodos(base) {
		return todosSchema()
	}
	return stateSchema()
}

func load(source []byte) *schema {
	var root schema
	if err := json.Unmarshal(source, &root); err != nil {
		panic("task: an embedded schema is broken: " + err.Error())
	}
	for _, def := range root.Defs {
		def.link(root.Defs)
	}
	return root.link(root.Defs)
}

// link puts definitions in the place of references to them.
func (s *schema) link(defs map[string]*schema) *schema {
	if s == nil {
		return nil
	}
	if s.Ref != "" {
		return defs[strings.TrimPrefix(s.Ref, "#/$defs/")]
	}
	for name, property := range s.Properties {
		s.Properties[name] = property.link(defs)
	}
	s.Items = s.Items.link(defs)
	s.pattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(s.Pattern) })
	return s
}
