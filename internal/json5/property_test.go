package json5

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

// generator writes documents with blanks and comments in every place that allows them.
type generator struct{ *rand.Rand }

func (g generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g generator) blank() string {
	return g.pick("", "", "", " ", "\n", "\n  ", "\r\n\t", " /* note, */", " // note ]\n", "/*note\n*/ ", "//note\u2028", "\u00a0")
}

func (g generator) value(depth int) (string, any) {
	if depth == 0 {
		i := g.IntN(4)
		return []string{"0x10", `'//,'`, `"}"`, "null"}[i], []any{16.0, "//,", "}", nil}[i]
	}
	isObject, members, elements := g.IntN(3) > 0, object{}, []any{}
	var items []string
	for range g.IntN(4) {
		text, value := g.value(g.IntN(depth))
		if isObject {
			key, quote := g.pick("a", "b", "c"), g.pick("", "'", `"`)
			text, members[key] = quote+key+quote+g.pick("", " ")+":"+g.pick("", " ", "\n")+text, value
		}
		items, elements = append(items, g.blank()+text+g.blank()), append(elements, value)
	}
	body := strings.Join(items, ",") + commaIf(len(items) > 0 && g.IntN(2) == 0) + g.blank()
	if isObject {
		return "{" + body + "}", members
	}
	return "[" + body + "]", elements
}

func TestRandomDocuments(t *testing.T) {
	g := generator{rand.New(rand.NewPCG(5, 5))}
	for range 3000 {
		text, want := g.value(3)
		src := []byte(g.blank() + text + g.blank())
		if got, err := Decode(src); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%q: got %v, %v; want %v", src, got, err, want)
		}
		checkEdits(t, src)
	}
}

func FuzzParseAndEdit(f *testing.F) {
	for _, seed := range []string{`{"a":[1,{"b":"\ud83d"}]}`, "\uFEFF{a: 0x1, // c\r\n b: ['x',], a: {/**/}}", "[\n.5\n,+1]"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, src []byte) {
		got, err := Decode(src)
		var want any
		if len(src) < maxDepth && utf8.Valid(src) && json.Unmarshal(src, &want) == nil && (err != nil || !reflect.DeepEqual(got, want)) {
			t.Fatalf("got %#v, %v; encoding/json gives %#v", got, err, want)
		}
		if err == nil && len(src) < maxDepth {
			checkEdits(t, src)
		}
	})
}

// checkEdits adds to every container that a path reaches, and takes out each of its items.
func checkEdits(t *testing.T, src []byte) {
	root, _ := Parse(src)
	var visit func(path []string)
	visit = func(path []string) {
		node := root.Find(path...)
		// check compares with the container as Go would change it. Printing makes NaN equal to itself.
		check := func(want any, edited []byte, err error) []byte {
			t.Helper()
			after, parseErr := Parse(edited)
			if err != nil || parseErr != nil || fmt.Sprintf("%#v", after.Find(path...).Decode()) != fmt.Sprintf("%#v", want) {
				t.Fatalf("at %q, %q became %q (%v, %v), want %v", path, src, edited, err, parseErr, want)
			}
			if now := after.Find(path...); string(edited[:now.Start])+string(edited[now.End:]) != string(src[:node.Start])+string(src[node.End:]) {
				t.Fatalf("at %q, %q became %q, which differs outside the container", path, src, edited)
			}
			return edited
		}
		var restored []byte
		switch value := node.Decode().(type) {
		case []any:
			edited, err := Append(src, path, "new")
			restored, err = Remove(check(append(slices.Clone(value), "new"), edited, err), path, len(value))
			check(value, restored, err)
			for i := range value {
				edited, err := Remove(src, path, i)
				check(slices.Delete(slices.Clone(value), i, i+1), edited, err)
			}
		case object:
			for key, member := range node.Decode().(object) {
				delete(value, key)
				edited, err := Delete(src, append(slices.Clip(path), key))
				check(value, edited, err)
				value[key] = member
				visit(append(slices.Clip(path), key))
			}
			newKey := strings.Repeat("n", len(src)+1)
			value[newKey] = object{"x": true}
			edited, err := Set(src, append(slices.Clip(path), newKey, "x"), true)
			restored, err = Delete(check(value, edited, err), append(slices.Clip(path), newKey))
			check(node.Decode(), restored, err)
		default:
			return
		}
		if withoutSpace(restored) != withoutSpace(src) {
			t.Fatalf("at %q, adding and removing turned %q into %q", path, src, restored)
		}
	}
	visit(nil)
}

func withoutSpace(src []byte) string {
	return strings.Join(strings.Fields(string(src)), "")
}
