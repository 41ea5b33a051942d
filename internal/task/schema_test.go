package task

import (
	"bytes"
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	"cikada/internal/json5"
)

func sourceOf(base string) []byte {
	if isTodos(base) {
		return todosSource
	}
	return stateSource
}

func TestSchemasUseOnlyKeywordsThatTheCheckerKnows(t *testing.T) {
	for _, base := range []string{stateName, todosName} {
		decoder := json.NewDecoder(bytes.NewReader(sourceOf(base)))
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(new(schema)); err != nil {
			t.Errorf("%s: %v", base, err)
		}
	}
}

// Every value of every fixture is replaced in turn, and both validators must give the same verdict.
func TestCheckAgreesWithAStandardValidator(t *testing.T) {
	values := []string{`null`, `true`, `0`, `-1`, `1.5`, `2.0`, `1000001`, `""`, `"word"`, `"two words"`, `"one two three four"`, `"high"`,
		`"2026-01-31"`, `[]`, `["a"]`, `[1]`, `[{}]`, `{}`, `{"x": 1}`, `{"item": "a"}`, `[` + strings.Repeat(`"a",`, 100) + `"a"]`}
	for _, length := range []int{40, 41, 65, 501, 1000, 1001, 4001} {
		values = append(values, `"`+strings.Repeat("é", length)+`"`)
	}
	for _, name := range fixtureNames() {
		base, content := filepath.Base(name), fixture(t, name)
		var standard jsonschema.Schema
		if err := json.Unmarshal(sourceOf(base), &standard); err != nil {
			t.Fatal(err)
		}
		resolved, err := standard.Resolve(nil)
		if err != nil {
			t.Fatal(err)
		}
		root, _ := json5.Parse(content)
		walk(root, "", "", func(_, key string, n *json5.Node) {
			for _, value := range values {
				changed := splice(content, n, []byte(value))
				instance, _ := json5.Decode(changed)
				if err, got := resolved.Validate(instance), Check(base, changed); (err == nil) != (got == nil) {
					t.Errorf("%s, %s = %.30s: got %v, want %v", name, key, value, got, err)
				}
			}
		})
	}
}
