package json5

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// Set puts value, which is anything that encoding/json can marshal, under a path of object keys.
// It creates the objects that are missing on the way.
func Set(src []byte, path []string, value any) ([]byte, error) {
	root, err := Parse(src)
	if err != nil {
		return nil, err
	}
	node, depth := root, 0
	for depth < len(path) && node.Find(path[depth]) != nil {
		node, depth = node.Find(path[depth]), depth+1
	}
	for _, key := range slices.Backward(path[depth:]) {
		value = map[string]any{key: value}
	}
	addition, text, err := encode(value)
	switch {
	case err != nil:
		return nil, err
	case depth == len(path):
		return splice(src, node.Start, node.End, styleOf(src, root).value(addition, text, indentAt(src, node.Start))), nil
	case node.Kind != Object:
		return nil, fmt.Errorf("%s is not an object", describe(path[:depth]))
	}
	return insert(src, styleOf(src, root), node, addition.Items[0], text), nil
}

// Append adds value to the end of the array at path, which it creates if there is none.
func Append(src []byte, path []string, value any) ([]byte, error) {
	root, err := Parse(src)
	if err != nil {
		return nil, err
	}
	array := root.Find(path...)
	if array == nil {
		return Set(src, path, []any{value})
	}
	if array.Kind != Array {
		return nil, fmt.Errorf("%s is not a list", describe(path))
	}
	addition, text, err := encode(value)
	if err != nil {
		return nil, err
	}
	return insert(src, styleOf(src, root), array, Item{Value: addition}, text), nil
}

// Delete takes out the member at path, and the duplicates that would otherwise take its place.
// A path that leads to nothing changes nothing.
func Delete(src []byte, path []string) ([]byte, error) {
	if len(path) == 0 {
		return nil, fmt.Errorf("%s cannot be deleted", describe(path))
	}
	last := len(path) - 1
	for {
		root, err := Parse(src)
		if err != nil {
			return nil, err
		}
		parent := root.Find(path[:last]...)
		i := parent.index(path[last])
		if i < 0 {
			return src, nil
		}
		src = cut(src, parent, i)
	}
}

// Remove takes element i out of the array at path.
func Remove(src []byte, path []string, i int) ([]byte, error) {
	root, err := Parse(src)
	if err != nil {
		return nil, err
	}
	array := root.Find(path...)
	if array == nil || array.Kind != Array || i < 0 || i >= len(array.Items) {
		return nil, fmt.Errorf("%s has no element %d", describe(path), i)
	}
	return cut(src, array, i), nil
}

func encode(value any) (*Node, []byte, error) {
	text, err := json.Marshal(value)
	if err != nil {
		return nil, nil, err
	}
	node, err := Parse(text)
	return node, text, err
}

func describe(path []string) string {
	if len(path) == 0 {
		return "the top level"
	}
	return strings.Join(path, ".")
}

// insert adds an item, whose source is text, to the end of a container.
func insert(src []byte, s style, container *Node, item Item, text []byte) []byte {
	if len(container.Items) == 0 {
		return insertFirst(src, s, container, item, text)
	}
	last := container.Items[len(container.Items)-1]
	if !startsLine(src, last.Start) {
		return splice(src, last.Value.End, last.Value.End, ", "+s.inline().item(container.Kind, item, text, ""))
	}
	// A comment at the end of the last item's line stays with that item.
	at, margin := afterRemarks(src, last.end()), indentAt(src, last.Start)
	src = splice(src, at, at, s.newline+margin+s.item(container.Kind, item, text, margin)+commaIf(last.comma != 0))
	return splice(src, last.Value.End, last.Value.End, commaIf(last.comma == 0))
}

func insertFirst(src []byte, s style, container *Node, item Item, text []byte) []byte {
	inside, closer := container.Start+1, container.End-1
	margin := indentAt(src, container.Start)
	line := s.newline + margin + s.indent + s.item(container.Kind, item, text, margin+s.indent) + commaIf(s.trailingComma)
	switch at := afterRemarks(src, inside); {
	case endsLine(src, at):
		return splice(src, at, at, line)
	case container.Kind == Object && s.multiline && skipSpaces(src, inside) == closer:
		return splice(src, inside, closer, line+s.newline+margin)
	default:
		return splice(src, inside, inside, s.inline().item(container.Kind, item, text, ""))
	}
}

// cut takes out item i of a container with one comma, and with its line if it had that to itself.
func cut(src []byte, container *Node, i int) []byte {
	const whiteSpace = " \t\r\n"
	item, isLast := container.Items[i], i == len(container.Items)-1
	previousEnd := container.Start + 1
	if i > 0 {
		previousEnd = container.Items[i-1].end()
	}
	if between := src[item.Value.End:item.end()]; bytes.ContainsRune(between, '/') {
		// A comment before the item's comma stays, so the item and a comma go separately.
		if i == 0 {
			return splice(src, item.Start, item.end(), string(between[:len(between)-1]))
		}
		item.comma = 0
	}
	start, end := item.Start, item.end()
	followsToken := trimEnd(src, start, whiteSpace) == previousEnd
	meetsCloser := trimEnd(src, container.End-1, whiteSpace) == end
	switch {
	case i == 0 && followsToken && meetsCloser:
		start, end = previousEnd, container.End-1
	case startsLine(src, start) && endsLine(src, end):
		start, end = lineStart(src, start)-1, skipSpaces(src, end)
		if bytes.HasPrefix(src[start-1:], []byte("\r\n")) {
			start--
		}
	case isLast && followsToken && skipSpaces(src, end) == container.End-1:
		start = previousEnd
	case isLast && !startsLine(src, start) || endsLine(src, end):
		start = trimEnd(src, start, " \t")
	default:
		end = skipSpaces(src, end)
	}
	src = splice(src, start, end, "")
	if item.comma == 0 && i > 0 {
		src = splice(src, previousEnd-1, previousEnd, "")
	}
	return src
}
