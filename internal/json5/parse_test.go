package json5

import (
	"math"
	"reflect"
	"strings"
	"testing"
)

type object = map[string]any

func TestDecode(t *testing.T) {
	for src, want := range map[string]any{
		"\uFEFF// note\r\n{a: 1, /* b: 2 */ 'c': [true, false, null,],}\r\n": object{"a": 1.0, "c": []any{true, false, nil}},
		`{a: 1, a: {b: 2}, "a": 3}`:                   object{"a": 3.0},
		`{$é_1: 1, \u0061b: 2, null: 3}`:              object{"$é_1": 1.0, "ab": 2.0, "null": 3.0},
		`[0xFF, -0Xa, +1, .5, 5., 1e3, 2.E-1, 0]`:     []any{255.0, -10.0, 1.0, 0.5, 5.0, 1000.0, 0.2, 0.0},
		`[Infinity, -Infinity, 1e999]`:                []any{math.Inf(1), math.Inf(-1), math.Inf(1)},
		`'it\'s "\x41\u00e9\uD83D\uDE00\0\v\q\/" //'`: "it's \"Aé😀\x00\vq/\" //",
		`"\uD83D\u0041"`:                              "\uFFFDA",
		"'one \\\r\ntwo \\\nthree\u2028'":             "one two three\u2028",
		"[1, // note\u20282\u00a0]":                   []any{1.0, 2.0},
		"'caf\xe9' // \xff":                           "caf\uFFFD",
	} {
		if got, err := Decode([]byte(src)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got %#v, %v; want %#v", src, got, err, want)
		}
	}
	if got, _ := Decode([]byte("-NaN")); !math.IsNaN(got.(float64)) {
		t.Errorf("got %v, want NaN", got)
	}
}

func TestErrorsNameLineAndColumn(t *testing.T) {
	for src, want := range map[string]string{
		"":                           "line 1, column 1: expected a value, found the end of the text",
		"{\r\n  é: 1\r\n  b: 2\r\n}": "line 3, column 3: expected ',' or '}', found 'b'",
		"\uFEFF{é 1}":                "line 1, column 4: expected ':', found '1'",
		"{\r a: [1,\r":               "line 2, column 5: this '[' is never closed",
		"{a: 'x\n'}":                 "line 1, column 5: this string is not closed on its line",
		"{a: “x”}":                   "line 1, column 5: expected a value, found '“'; use straight quotes",
		"{} /* x":                    "line 1, column 4: this comment is never closed",
		"{} {}":                      "line 1, column 4: expected the end of the text, found '{'",
		"[1,,]":                      "line 1, column 4: expected a value, found ','",
		"{1a: 1}":                    "line 1, column 2: expected a key, found '1'",
		"[007]":                      "line 1, column 2: a number cannot start with 0",
		"[0x]":                       "line 1, column 4: expected a hexadecimal digit, found ']'",
		"[1e]":                       "line 1, column 4: expected a digit, found ']'",
		`'C:\users'`:                 `line 1, column 4: this escape is not valid; write \\ for a backslash`,
		`'\01'`:                      `line 1, column 2: this escape is not valid; write \\ for a backslash`,
		"\xff\xfe{\x00}\x00":         "line 1, column 1: the text looks like UTF-16; save it as UTF-8",
		strings.Repeat("[", 5000):    "line 1, column 1002: values are nested too deeply",
	} {
		if _, err := Parse([]byte(src)); err == nil || err.Error() != want {
			t.Errorf("%.40q: got %v, want %s", src, err, want)
		}
	}
}

func TestPositions(t *testing.T) {
	const src = `{a: {b: 1, b: /* x */ [ 2 ] }}`
	root, err := Parse([]byte(src))
	if err != nil {
		t.Fatal(err)
	}
	if node := root.Find("a", "b"); src[node.Start:node.End] != "[ 2 ]" {
		t.Errorf("a.b is %q", src[node.Start:node.End])
	}
	if node := root.Find("a", "b", "c"); node != nil {
		t.Errorf("found %v inside a list", node)
	}
}
