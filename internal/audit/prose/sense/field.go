package sense

import (
	"strconv"
	"strings"
)

const (
	// minStatement is the length in bytes below which a string cannot hold an instruction.
	minStatement = 24
	maxKeyColumn = 200
)

// fields reads the strings of JSON, YAML or TOML that a model is meant to read. It needs no valid syntax.
func (r *Reader) fields(text string, line int, p Passage) {
	for at, counted := 0, 0; ; {
		next := strings.IndexAny(text[at:], ":=")
		if next < 0 {
			return
		}
		at += next + 1
		if !isSpokenKey(text[max(0, at-32):at-1], p.Medium) {
			continue
		}
		value, end := valueAt(text, at)
		if len(value) >= minStatement {
			line, counted = line+strings.Count(text[counted:at], "\n"), at
			r.say(value, line, p)
		}
		at = end
	}
}

func isSpokenKey(before string, medium Medium) bool {
	before = strings.TrimRight(before, "\"' s")
	if len(before) < len("note") || !strings.ContainsRune("ntyegpNTYEGP", rune(before[len(before)-1])) {
		return false
	}
	keys := []string{"description", "instruction", "prompt", "summary", "note", "hint", "usage", "help", "rule", "message", "comment", "system", "guidance",
		"text", "body", "content"}
	if medium == Fence {
		keys = keys[:2] // in a manual the others hold sample input
	}
	for _, key := range keys {
		if len(before) >= len(key) && strings.EqualFold(before[len(before)-len(key):], key) {
			return true
		}
	}
	return false
}

// valueAt returns a quoted string, or the rest of the line with the lines that are indented below it.
func valueAt(text string, at int) (value string, end int) {
	rest := strings.TrimLeft(text[at:], " ")
	start := len(text) - len(rest)
	switch {
	case strings.HasPrefix(rest, "{"), strings.HasPrefix(rest, "["):
		return "", at
	case strings.HasPrefix(rest, `"""`):
		value, _, _ = strings.Cut(rest[3:], `"""`)
		return value, start + 3 + len(value)
	case strings.HasPrefix(rest, `"`):
		return stringAt(text, start)
	}
	lineStart := max(0, at-maxKeyColumn)
	lineStart += strings.LastIndexByte(text[lineStart:at], '\n') + 1
	indent := indentOf(text[lineStart:], " -")
	end = start
	for line := range strings.Lines(rest) {
		if end > start && line != "\n" && indentOf(line, " ") <= indent {
			break
		}
		end += len(line)
	}
	return withoutOuterQuotes(text[start:end]), end
}

func indentOf(line, blanks string) int { return len(line) - len(strings.TrimLeft(line, blanks)) }

// stringAt undoes the escapes of the string that opens at the offset. The result has no more lines than its source.
func stringAt(text string, at int) (value string, end int) {
	quote := text[at]
	for end = at + 1; end < len(text) && text[end] != quote && text[end] != '\n'; end++ {
		if text[end] == '\\' {
			end++
		}
	}
	end = min(end, len(text))
	value = text[at+1 : end]
	if strings.Contains(value, `\`) {
		if plain, err := strconv.Unquote(`"` + strings.ReplaceAll(value, `\/`, "/") + `"`); err == nil {
			value = strings.ToValidUTF8(strings.ReplaceAll(plain, "\n", " "), "")
		}
	}
	return value, min(end+1, len(text))
}
