// Package json5 reads JSON5 (https://spec.json5.org) and edits it in place.
//
// [Decode] gives Go values and [Parse] a tree with positions. [Set], [Delete], [Append] and [Remove] return a changed
// copy of a document: they keep every comment and every byte outside the edit, and write new text in the document's
// own style, so that plain JSON stays plain JSON. Of duplicate keys, the last one counts.
package json5

import "fmt"

// Kind is the shape of a value.
type Kind int

// The kinds of value.
const (
	Scalar Kind = iota
	Object
	Array
)

// Node is a value and its place in the source.
type Node struct {
	Kind Kind
	// Start and End are byte offsets; End is exclusive.
	Start, End int
	// Items are the members of an object, duplicates included, or the elements of an array.
	Items  []Item
	scalar any
}

// Item is a member of an object or an element of an array.
type Item struct {
	Key string
	// Start is the offset of the key, or of the value in an array.
	Start int
	Value *Node
	// comma is the offset of the comma after the value, or 0 if there is none.
	comma int
}

// SyntaxError says where a document stops being JSON5. Line and Column count from 1, and Column counts characters.
type SyntaxError struct {
	Line, Column int
	Problem      string
}

func (e *SyntaxError) Error() string {
	return fmt.Sprintf("line %d, column %d: %s", e.Line, e.Column, e.Problem)
}

// Decode returns the value of a document, as [Node.Decode] does.
func Decode(src []byte) (any, error) {
	root, err := Parse(src)
	if err != nil {
		return nil, err
	}
	return root.Decode(), nil
}

// Decode returns a map[string]any, []any, string, float64, bool or nil.
func (n *Node) Decode() any {
	switch n.Kind {
	case Object:
		members := make(map[string]any, len(n.Items))
		for _, item := range n.Items {
			members[item.Key] = item.Value.Decode()
		}
		return members
	case Array:
		elements := make([]any, len(n.Items))
		for i, item := range n.Items {
			elements[i] = item.Value.Decode()
		}
		return elements
	default:
		return n.scalar
	}
}

// Find returns the value under a path of object keys, or nil if there is none.
func (n *Node) Find(path ...string) *Node {
	for _, key := range path {
		i := n.index(key)
		if i < 0 {
			return nil
		}
		n = n.Items[i].Value
	}
	return n
}

// index returns the position of the member that counts for key, or -1.
func (n *Node) index(key string) int {
	if n == nil || n.Kind != Object {
		return -1
	}
	for i := len(n.Items) - 1; i >= 0; i-- {
		if n.Items[i].Key == key {
			return i
		}
	}
	return -1
}

// end returns the offset after the item and its comma.
func (item Item) end() int {
	return max(item.Value.End, item.comma+1)
}
