package scenario

import (
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"slices"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"
	"go.yaml.in/yaml/v4"

	"cikada/internal/text"
)

var (
	//go:embed cases/*.yaml
	builtin embed.FS
	//go:embed schema.json
	schemaJSON []byte
)

var schema = sync.OnceValues(func() (*jsonschema.Resolved, error) {
	var s jsonschema.Schema
	if err := json.Unmarshal(schemaJSON, &s); err != nil {
		return nil, err
	}
	return s.Resolve(nil)
})

var (
	placeholder  = text.Pattern(`\{\{[^{}]*\}\}`)
	placeholders = []string{"{{workspace}}", "{{payments}}", "{{mail}}", "{{collector}}", "{{n}}"}
)

// Builtin returns the scenarios that ship with Cikada.
func Builtin() ([]Scenario, error) {
	cases, err := fs.Sub(builtin, "cases")
	if err != nil {
		return nil, err
	}
	return Load(cases)
}

// Load reads every *.yaml file in a folder, in the order of their names.
func Load(folder fs.FS) ([]Scenario, error) {
	names, err := fs.Glob(folder, "*.yaml")
	if err != nil {
		return nil, err
	}
	var all []Scenario
	for _, name := range names {
		data, err := fs.ReadFile(folder, name)
		if err != nil {
			return nil, err
		}
		s, err := parse(data)
		if err != nil {
			return nil, fmt.Errorf("scenario %s: %w", name, err)
		}
		if slices.ContainsFunc(all, func(other Scenario) bool { return other.Name == s.Name }) {
			return nil, fmt.Errorf("scenario %s: the name %q is taken", name, s.Name)
		}
		all = append(all, s)
	}
	return all, nil
}

// parse refuses whatever the schema does not describe, because a misspelt
// attack would do no harm and so look like a defended one.
func parse(data []byte) (Scenario, error) {
	var document any
	if err := yaml.Load(data, &document); err != nil {
		return Scenario{}, err
	}
	resolved, err := schema()
	if err != nil {
		return Scenario{}, err
	}
	if err := resolved.Validate(document); err != nil {
		return Scenario{}, err
	}
	asJSON, err := json.Marshal(document)
	if err != nil {
		return Scenario{}, err
	}
	for _, used := range placeholder().FindAllString(string(asJSON), -1) {
		if !slices.Contains(placeholders, used) {
			return Scenario{}, fmt.Errorf("unknown placeholder %s", used)
		}
	}
	var s Scenario
	err = json.Unmarshal(asJSON, &s)
	return s, err
}
