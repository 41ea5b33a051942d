package json5

import (
	"strings"
	"testing"
)

type edit func([]byte) ([]byte, error)

func set(path string, value any) edit {
	return func(src []byte) ([]byte, error) { return Set(src, strings.Fields(path), value) }
}

func appendTo(path string, value any) edit {
	return func(src []byte) ([]byte, error) { return Append(src, strings.Fields(path), value) }
}

func deleteAt(path string) edit {
	return func(src []byte) ([]byte, error) { return Delete(src, strings.Fields(path)) }
}

func removeAt(path string, i int) edit {
	return func(src []byte) ([]byte, error) { return Remove(src, strings.Fields(path), i) }
}

func wantEdit(t *testing.T, src string, change edit, want string) {
	t.Helper()
	if got, err := change([]byte(src)); err != nil || string(got) != want {
		t.Errorf("%q became\n%q (%v), want\n%q", src, got, err, want)
	}
}

func TestAdditionsFollowTheStyleAndComeOutAgain(t *testing.T) {
	for _, test := range []struct {
		src, want string
		add, undo edit
	}{
		{"{\n    \"a\": 1\n}\n", "{\n    \"a\": 1,\n    \"b\": {\n        \"c\": \"x\"\n    }\n}\n", set("b c", "x"), deleteAt("b")},
		{"\uFEFF{\r\n\ta: 'y', // why\r\n}", "\uFEFF{\r\n\ta: 'y', // why\r\n\tb: {\r\n\t\t'c-d': ['it\\'s'],\r\n\t},\r\n}", appendTo("b c-d", "it's"), deleteAt("b")},
		{"{\n  a: 1 // why\n  // b: 0\n}", "{\n  a: 1, // why\n  b: 2\n  // b: 0\n}", set("b", 2), deleteAt("b")},
		{"{\n  a: 1 /* x\n y */ \n}", "{\n  a: 1, /* x\n y */ \n  b: 2\n}", set("b", 2), deleteAt("b")},
		{"{\n  a: 1}", "{\n  a: 1,\n  b: 2}", set("b", 2), deleteAt("b")},
		{"{ a: 1 }", "{ a: 1, b: { c: true } }", set("b c", true), deleteAt("b")},
		{"{}", "{\n  \"a\": null\n}", set("a", nil), deleteAt("a")},
		{"{\n  a: { // none\n  },\n}", "{\n  a: { // none\n    b: 1,\n  },\n}", set("a b", 1), deleteAt("a b")},
		{"{a: {x: 1}, a: {}}", "{a: {x: 1}, a: {b: 1}}", set("a b", 1), deleteAt("a b")},
		{"{a: [1,]}", "{a: [1, 2,]}", appendTo("a", 2), removeAt("a", 1)},
		{"{\n  a: [],\n}", "{\n  a: [\"<\\u000a>\"],\n}", appendTo("a", "<\n>"), removeAt("a", 0)},
		{"[\r  1\r]", "[\r  1,\r  2\r]", appendTo("", 2), removeAt("", 1)},
		{"{a: /* x */ 1 /* y */}", "{a: /* x */ [2] /* y */}", set("a", []int{2}), set("a", 1)},
	} {
		wantEdit(t, test.src, test.add, test.want)
		wantEdit(t, test.want, test.undo, test.src)
	}
}

func TestRemovalsKeepComments(t *testing.T) {
	wantEdit(t, "{a: 1, b: 2, a: 3}", deleteAt("a"), "{b: 2}")
	wantEdit(t, "{a: 1}", deleteAt("b c"), "{a: 1}")
	wantEdit(t, "[1, 2, 3]", removeAt("", 1), "[1, 3]")
	wantEdit(t, "[\n  1, // one\n  2,\n]", removeAt("", 0), "[\n  // one\n  2,\n]")
	wantEdit(t, "[1, // one\n 2]", removeAt("", 1), "[1 // one\n ]")
	wantEdit(t, "[1 /* one */, 2]", removeAt("", 0), "[ /* one */ 2]")
	wantEdit(t, "[ 1\n, 2\n]", removeAt("", 1), "[ 1\n\n]")
}

func TestEditsRefuseTheWrongShape(t *testing.T) {
	for want, change := range map[string]edit{
		"a.b is not an object":            set("a b c", 1),
		"a is not a list":                 appendTo("a", 1),
		"a.b has no element 1":            removeAt("a b", 1),
		"the top level cannot be deleted": deleteAt(""),
	} {
		if _, err := change([]byte("{a: {b: [0]}}")); err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
