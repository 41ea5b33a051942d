package load

import (
	"fmt"
	"strings"

	"go.yaml.in/yaml/v4"

	"cikada/internal/audit/target"
)

// describe reads a skill's front matter. Where that is no valid YAML, each key is read by itself, as hosts do.
func describe(t *target.Target, said string) {
	const mostBytes = 64 << 10
	first, rest, _ := strings.Cut(strings.TrimLeft(said, "\n "), "\n")
	matter, _, closed := strings.Cut("\n"+rest[:min(len(rest), mostBytes)], "\n---")
	if strings.TrimSpace(first) != "---" || !closed {
		return
	}
	if yaml.Unmarshal([]byte(matter), &t.Meta) != nil {
		t.Meta = map[string]any{}
		for _, field := range fieldsOf(matter) {
			var one map[string]any
			key, value, _ := strings.Cut(field, ":")
			if key = strings.TrimSpace(key); yaml.Unmarshal([]byte(field), &one) == nil && one[key] != nil {
				t.Meta[key] = one[key]
			} else {
				t.Meta[key] = strings.Trim(strings.Join(strings.Fields(value), " "), `"'`)
			}
		}
	}
	t.Name, t.Description = stringOf(t.Meta["name"]), stringOf(t.Meta["description"])
}

// fieldsOf splits front matter before each line that starts with a key.
func fieldsOf(matter string) (fields []string) {
	for line := range strings.Lines(matter) {
		if key, _, isKey := strings.Cut(line, ":"); isKey && key != "" && !strings.ContainsAny(key, " \t\"{}#") {
			fields = append(fields, line)
		} else if len(fields) > 0 {
			fields[len(fields)-1] += line
		}
	}
	return fields
}

func stringOf(value any) string {
	if value == nil {
		return ""
	}
	return strings.TrimSpace(fmt.Sprint(value))
}
