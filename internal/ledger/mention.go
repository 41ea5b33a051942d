package ledger

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"slices"
)

// Bodies belong to the packages that stored them, so a text is looked for in each of their strings.

// ownFields hold Cikada's own words, ids and times, which a short text could match by chance.
var ownFields = []string{"salt", "tombstone", "back", "hashes", "asked", "origin", "kind", "standing", "trigger", "time",
	"id", "command", "session", "run", "workspace", "name", "file"}

// editStrings passes the strings of a JSON value through edit. Below "params", all fields are the agent's.
func editStrings(value any, agents bool, edit func(string) string) any {
	switch value := value.(type) {
	case string:
		return edit(value)
	case []any:
		for i, element := range value {
			value[i] = editStrings(element, agents, edit)
		}
	case map[string]any:
		for name, element := range value {
			_, isObject := element.(map[string]any)
			if agents || !slices.Contains(ownFields, name) && (name != "host" || !isObject) {
				value[name] = editStrings(element, agents || name == "params" || name == "value", edit)
			}
		}
	}
	return value
}

// holds also reads a string as base64, which is how JSON stores bytes.
func holds(said string, f Forgetter) bool {
	if f.InData([]byte(said)) {
		return true
	}
	decoded, err := base64.StdEncoding.DecodeString(said)
	return err == nil && f.InData(decoded)
}

func parseBody(body []byte) (value any) {
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.UseNumber()
	_ = decoder.Decode(&value) // it was sealed as JSON
	return value
}

func mentions(body []byte, f Forgetter) (found bool) {
	editStrings(parseBody(body), false, func(said string) string {
		found = found || holds(said, f)
		return said
	})
	return found
}

// blanked empties the strings that hold the text.
func blanked(body []byte, f Forgetter) any {
	return editStrings(parseBody(body), false, func(said string) string {
		if holds(said, f) {
			return ""
		}
		return said
	})
}
