package erase

import (
	"bytes"
	"encoding/json"
	"slices"
)

const jsonSpace = " \t\r\n"

// WithoutRecords returns JSON or JSON lines without the records that hold the phrase, and how many those were.
// What is left is as valid as before and no other byte changes. Other data is returned as it is.
//
// A record is a line, an element of an array, or an object that is a member of another, and it goes whole if
// one of its own values matches. A record that only holds further records keeps those that do not match, and
// so does a document's outermost value.
func (p Phrase) WithoutRecords(data []byte) (rest []byte, removed int) {
	body := bytes.TrimPrefix(data, []byte("\uFEFF"))
	rest = slices.Clone(data[:len(data)-len(body)])
	values, isJSON := splitValues(body)
	if !isJSON {
		return p.withoutLines(data)
	}
	// One line of JSON lines looks like a document, and is told apart by having an own value that matches.
	isLines := len(values) != 1 || !bytes.ContainsRune(bytes.TrimSpace(body), '\n') && isRecord(values[0].value)
	for _, one := range values {
		kept, count := p.prune(one.value, isLines)
		removed += count
		if kept != nil {
			rest = slices.Concat(rest, one.before, kept, one.after)
		}
	}
	if removed == 0 {
		return data, 0
	}
	return rest, removed
}

// withoutLines serves JSON lines of which some are torn.
func (p Phrase) withoutLines(data []byte) (rest []byte, removed int) {
	rest = []byte{}
	records, others := 0, 0
	for line := range bytes.Lines(data) {
		switch trimmed := bytes.Trim(line, jsonSpace+"\uFEFF"); {
		case len(trimmed) == 0:
		case trimmed[0] == '{' && json.Valid(trimmed):
			records++
		case trimmed[0] == '{':
			others++
		default:
			return data, 0
		}
		if p.InData(line) {
			removed++
		} else {
			rest = append(rest, line...)
		}
	}
	if removed == 0 || records < others {
		return data, 0
	}
	return rest, removed
}

// part is a value with the bytes around it, which leave when it does.
type part struct{ before, key, value, after []byte }

// splitValues splits a stream of arrays and objects.
func splitValues(data []byte) (values []part, isJSON bool) {
	for len(bytes.Trim(data, jsonSpace)) > 0 {
		var value json.RawMessage
		if json.NewDecoder(bytes.NewReader(data)).Decode(&value) != nil || !isContainer(value) {
			return nil, false
		}
		start := len(data) - len(bytes.TrimLeft(data, jsonSpace))
		end := start + len(value)
		next := len(data) - len(bytes.TrimLeft(data[end:], jsonSpace))
		values = append(values, part{before: data[:start], value: value, after: data[end:next]})
		data = data[next:]
	}
	return values, len(values) > 0
}

// splitMembers splits a valid array or object. A member's key includes the colon and the space around it.
func splitMembers(container []byte) (members []part, closing []byte) {
	decoder := json.NewDecoder(bytes.NewReader(container))
	_, _ = decoder.Token()
	from := 1
	for decoder.More() {
		if container[0] == '{' {
			_, _ = decoder.Token()
		}
		var value json.RawMessage
		_ = decoder.Decode(&value)
		end := int(decoder.InputOffset())
		lead := container[from : end-len(value)]
		key := bytes.TrimLeft(lead, jsonSpace+",")
		members = append(members, part{before: lead[:len(lead)-len(key)], key: key, value: value})
		from = end
	}
	return members, container[from:]
}

func isContainer(value []byte) bool { return value[0] == '{' || value[0] == '[' }

// isRecord tells an object with an id, or a text, from a map whose members have nothing to do with each other.
func isRecord(value []byte) bool {
	var fields map[string]json.RawMessage
	_ = json.Unmarshal(value, &fields)
	return slices.ContainsFunc([]string{"id", "text", "content"}, func(name string) bool { return fields[name] != nil })
}

// holdsRecords reports whether a value is a list or map of objects, or wraps one.
func holdsRecords(value []byte) bool {
	if !isContainer(value) {
		return false
	}
	members, _ := splitMembers(value)
	return slices.ContainsFunc(members, func(member part) bool { return member.value[0] == '{' || holdsRecords(member.value) })
}

// prune returns what is left of a value, or nil. whole says that the value may be a record.
func (p Phrase) prune(value []byte, whole bool) (rest []byte, removed int) {
	if !p.inJSON(value) {
		return value, 0
	}
	if !isContainer(value) {
		return nil, 1
	}
	whole = whole && value[0] == '{' && (isRecord(value) || !holdsRecords(value))
	if whole {
		return nil, 1
	}
	members, closing := splitMembers(value)
	rest = []byte{value[0]}
	for _, member := range members {
		var kept []byte
		count := 1
		if !p.inJSON(member.key) {
			kept, count = p.prune(member.value, true)
		}
		if removed += count; kept == nil {
			continue
		}
		if len(rest) == 1 {
			member.before = members[0].before
		}
		rest = append(append(append(rest, member.before...), member.key...), kept...)
	}
	return append(rest, closing...), removed
}
