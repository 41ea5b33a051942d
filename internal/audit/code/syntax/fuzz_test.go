package syntax

import "testing"

// FuzzParse wants a tree whose nodes lie in the source, and a first call that no later text can hide.
func FuzzParse(f *testing.F) {
	f.Add("def f(a, *b):\n  return f'{a!r:>{b}}' if a else [x for x in b][::-1]\n", true)
	f.Add("const {a, ...b} = await import(`x${/[/]/.test(c) ? <T>d : 1}`); class E<T> { f = () => {} }", false)
	f.Fuzz(func(t *testing.T, rest string, python bool) {
		source := "first();\n" + rest
		root, _, whole := Parse(source, python)
		seen, hasCall := map[*Node]bool{}, false
		var visit func(*Node)
		visit = func(n *Node) {
			for ; n != nil && !seen[n]; n = n.Next {
				if seen[n] = true; n.Offset < 0 || int(n.Offset) > len(source) {
					t.Fatalf("%+v lies outside", n)
				}
				hasCall = hasCall || n.Kind == Call && n.First != nil && n.First.Text == "first"
				visit(n.First)
			}
		}
		if visit(root); whole && !hasCall {
			t.Fatal("the first call is lost")
		}
	})
}
