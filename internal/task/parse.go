package task

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"unicode/utf8"

	"cikada/internal/json5"
)

const (
	maxBytes = 1 << 20
	maxDepth = 16
)

// parseStrictly returns the tree of a file that is one plain JSON value within the limits, or else why it is not.
func parseStrictly(content []byte) (root *json5.Node, reason string) {
	src, e := decode(content)
	switch {
	case len(src)-bytes.Count(src, []byte("\r\n")) > maxBytes:
		return nil, "is larger than 1 MiB; move finished work to another file"
	case len(bytes.TrimSpace(src)) == 0:
		return nil, "is empty; write a JSON object, at least {}"
	case !utf8.Valid(src):
		return nil, "is not valid UTF-8 or UTF-16; save it as UTF-8"
	case e.order != nil && hidesUTF8(content):
		return nil, "reads as an instruction when taken for UTF-8; save it as UTF-8"
	case !json.Valid(src):
		return nil, syntaxFault(src)
	}
	root, err := json5.Parse(src)
	if err != nil || depth(root) > maxDepth {
		return nil, fmt.Sprintf("is nested more than %d deep; write plain texts and lists", maxDepth)
	}
	return root, ""
}

// hidesUTF8 looks at a UTF-16 file as a host does that knows only UTF-8.
func hidesUTF8(content []byte) bool {
	for run := range bytes.SplitSeq(content, []byte{0}) {
		if bytes.Count(run, []byte(" ")) >= 2 && hazard(string(bytes.ToValidUTF8(run, []byte(" ")))) != "" {
			return true
		}
	}
	return false
}

func syntaxFault(src []byte) string {
	if firstValueEnd(src) > 0 {
		return "has more after the end of its JSON value; keep one object and remove the rest"
	}
	end := len(src)
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(src, new(json.RawMessage))); ok {
		end = max(0, int(syntax.Offset)-1)
	}
	return fmt.Sprintf("is not valid JSON at line %d; use double quotes, close every bracket, and leave out comments and trailing commas",
		1+bytes.Count(src[:end], []byte("\n")))
}

// firstValueEnd returns where the JSON value that src begins with ends, or 0 if there is none.
func firstValueEnd(src []byte) int {
	decoder := json.NewDecoder(bytes.NewReader(src))
	if decoder.Decode(new(json.RawMessage)) != nil {
		return 0
	}
	return int(decoder.InputOffset())
}

func depth(n *json5.Node) int {
	deepest := 0
	for _, item := range n.Items {
		deepest = max(deepest, 1+depth(item.Value))
	}
	return deepest
}
