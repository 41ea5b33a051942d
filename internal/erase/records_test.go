package erase

import (
	"encoding/json"
	"testing"

	"pgregory.net/rapid"

	"cikada/internal/seeded"
)

func TestWithoutRecords(t *testing.T) {
	for _, test := range []struct {
		name, data, want string
		removed          int
	}{
		{"array", `[{"a":"Zebra"}, {"a":1.50}, {"a":"z\u0065bra","b":"x"}]`, `[{"a":1.50}]`, 2},
		{"indented", "\uFEFF[\n  \"zebra\",\n  \"b\",\n  \"c\"\n]\n", "\uFEFF[\n  \"b\",\n  \"c\"\n]\n", 1},
		{"last one", `["zebra"]`, `[]`, 1},
		{"map of records", `{"m1":{"d":{"note":"zebra"},"at":1},"m2":{"d":"x","at":2}}`, `{"m2":{"d":"x","at":2}}`, 1},
		{"map of texts", `{"facts":{"a":"zebra","b":"x"},"v":1}`, `{"facts":{"b":"x"},"v":1}`, 1},
		{"key", `{"zebra":["m1"],"tea":["m2"]}`, `{"tea":["m2"]}`, 1},
		{"tag", `[{"id":1,"tags":["zebra"]},{"id":2}]`, `[{"id":2}]`, 1},
		{"wrapper with an id", `{"id":"w","items":[{"text":"zebra"},{"text":"x"}]}`, `{"id":"w","items":[{"text":"x"}]}`, 1},
		{"lines", "{\"a\":\"zebra\"}\r\n{\"a\":\"x\"}\r\n{\"a\":\"zebra\"}", "{\"a\":\"x\"}\r\n", 2},
		{"one line", "{\"id\":1,\"text\":\"zebra\"}\n", "", 1},
		{"torn lines", "{\"a\":\"x\"}\n{\"a\":\"zebra\"}\n{\"a\":\"zebra", "{\"a\":\"x\"}\n", 2},
		{"no match", `[ 1 ]`, `[ 1 ]`, 0},
		{"Markdown", "[a link](zebra)\n", "[a link](zebra)\n", 0},
		{"empty", "", "", 0},
	} {
		if rest, removed := mustPhrase(t, "zebra").WithoutRecords([]byte(test.data)); string(rest) != test.want || removed != test.removed {
			t.Errorf("%s: left %q, removed %d", test.name, rest, removed)
		}
	}
}

func anyJSON(t *rapid.T, depth int) any {
	word := rapid.SampledFrom([]string{"id", "text", "a", "4711", "x 4711", "]},\"\n"})
	switch shape := rapid.IntRange(0, 3).Draw(t, "shape"); {
	case depth == 0 || shape == 0:
		return rapid.SampledFrom([]any{nil, 1, 4711, "a", "pin 4711", "\\"}).Draw(t, "scalar")
	case shape == 1:
		return rapid.SliceOfN(rapid.Custom(func(t *rapid.T) any { return anyJSON(t, depth-1) }), 0, 3).Draw(t, "array")
	default:
		return rapid.MapOfN(word, rapid.Custom(func(t *rapid.T) any { return anyJSON(t, depth-1) }), 0, 3).Draw(t, "object")
	}
}

func TestWithoutRecordsLeavesValidJSONWithoutThePhrase(t *testing.T) {
	for _, typed := range []string{"4711", `"a": 1`, "1, 4711"} {
		phrase := mustPhrase(t, typed)
		seeded.Check(t, 100, func(t *rapid.T) {
			data, _ := json.MarshalIndent([]any{anyJSON(t, 4), anyJSON(t, 1)}, "", " ")
			rest, removed := phrase.WithoutRecords(data)
			if !json.Valid(rest) || phrase.InData(rest) || (removed > 0) != phrase.InData(data) {
				t.Fatalf("%s\nbecame, with %d removed,\n%s", data, removed, rest)
			}
		})
	}
}
