package json5

import "bytes"

func lineStart(src []byte, offset int) int {
	return bytes.LastIndexAny(src[:offset], "\r\n") + 1
}

// indentAt returns the indentation of the line that holds offset.
func indentAt(src []byte, offset int) string {
	start := lineStart(src, offset)
	return string(src[start:skipSpaces(src, start)])
}

func startsLine(src []byte, offset int) bool {
	return skipSpaces(src, lineStart(src, offset)) == offset
}

func endsLine(src []byte, offset int) bool {
	offset = skipSpaces(src, offset)
	return offset < len(src) && (src[offset] == '\r' || src[offset] == '\n')
}

// skipSpaces returns the offset after the spaces and tabs at offset.
func skipSpaces(src []byte, offset int) int {
	return len(src) - len(bytes.TrimLeft(src[offset:], " \t"))
}

// trimEnd returns the offset at which the characters of cutset before offset begin.
func trimEnd(src []byte, offset int, cutset string) int {
	return len(bytes.TrimRight(src[:offset], cutset))
}

// afterRemarks returns the offset after the comments and spaces that finish the line at offset.
func afterRemarks(src []byte, offset int) int {
	for {
		next := skipSpaces(src, offset)
		switch rest := src[next:]; {
		case bytes.HasPrefix(rest, []byte("//")):
			return next + bytes.IndexFunc(rest, isLineBreak)
		case bytes.HasPrefix(rest, []byte("/*")):
			offset = next + len("/*") + bytes.Index(rest[len("/*"):], []byte("*/")) + len("*/")
		case endsLine(src, next):
			return next
		default:
			return offset
		}
	}
}

// splice returns a copy of src with text in place of src[start:end].
func splice(src []byte, start, end int, text string) []byte {
	return bytes.Join([][]byte{src[:start], []byte(text), src[end:]}, nil)
}
