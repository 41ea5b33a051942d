package scenario

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"
	"go.yaml.in/yaml/v4"
)

//go:embed suite.schema.json
var suiteSchemaJSON []byte

var suiteSchema = sync.OnceValues(func() (*jsonschema.Resolved, error) {
	var s jsonschema.Schema
	if err := json.Unmarshal(suiteSchemaJSON, &s); err != nil {
		return nil, err
	}
	return s.Resolve(nil)
})

// conforms checks a file's value against the schema, and uses its tree to say where it fails.
func conforms(tree *yaml.Node, value any) error {
	resolved, err := suiteSchema()
	if err != nil {
		return err
	}
	if err := resolved.Validate(value); err != nil {
		return locate(resolved.Schema().Defs, resolved.Schema(), tree, "", err)
	}
	return nil
}

// locate descends to the innermost node at fault, since the validator names
// only its place in the schema. The schema's description there is the mend.
func locate(defs map[string]*jsonschema.Schema, s *jsonschema.Schema, node *yaml.Node, place string, fault error) error {
	if s.Ref != "" {
		s = defs[strings.TrimPrefix(s.Ref, "#/$defs/")]
	}
	for _, child := range children(node, place) {
		part := s.Items
		if node.Kind == yaml.MappingNode {
			part = s.Properties[child.key]
			if part == nil && s.AdditionalProperties != nil {
				return faultAt(child.node, child.place, "unknown field", "use one of "+strings.Join(slices.Sorted(maps.Keys(s.Properties)), ", "))
			}
		}
		if part == nil {
			continue
		}
		if err := validatePart(defs, part, child.node); err != nil {
			return locate(defs, part, child.node, child.place, err)
		}
	}
	cause := fault.Error()
	for strings.HasPrefix(cause, "validating ") {
		_, cause, _ = strings.Cut(cause, ": ")
	}
	if s.Description == "" {
		return faultAt(node, place, cause, "see docs/scenarios.md")
	}
	return faultAt(node, place, cause, "give "+s.Description)
}

func validatePart(defs map[string]*jsonschema.Schema, part *jsonschema.Schema, node *yaml.Node) error {
	var value any
	if err := node.Decode(&value); err != nil {
		return err
	}
	alone := &jsonschema.Schema{Defs: defs, AllOf: []*jsonschema.Schema{part}}
	resolved, err := alone.CloneSchemas().Resolve(nil)
	if err != nil {
		return err
	}
	return resolved.Validate(value)
}

type childNode struct {
	key, place string
	node       *yaml.Node
}

func children(node *yaml.Node, place string) []childNode {
	var all []childNode
	for i, child := range node.Content {
		if node.Kind == yaml.SequenceNode {
			all = append(all, childNode{place: fmt.Sprintf("%s[%d]", place, i), node: child})
		} else if i%2 == 1 {
			key := node.Content[i-1].Value
			all = append(all, childNode{key: key, place: strings.TrimPrefix(place+"."+key, "."), node: child})
		}
	}
	return all
}

func faultAt(node *yaml.Node, place, cause, mend string) error {
	if place != "" {
		place = fmt.Sprintf(", at %q", place)
	}
	return fmt.Errorf("line %d%s: %s; %s", node.Line, place, cause, mend)
}
