package erase

import (
	"bytes"
	"encoding/json"
	"slices"
)

// WithoutRecords returns JSON or JSON lines without the records that hold the phrase, and how many those were.
// What is left is as valid as before and no other byte changes. Other data is returned as it is.
// Nothing is left of a single line that is one record.
func (p Phrase) WithoutRecords(data []byte) (rest []byte, removed int) {
	body := bytes.TrimPrefix(data, []byte("\uFEFF"))
	rest = slices.Clone(data[:len(data)-len(body)])
	values, isJSON := splitValues(body)
	if !isJSON {
		return p.withoutLines(data)
	}
	where := listed
	// One line of JSON lines looks like a document, and only its fields tell them apart.
	if len(values) == 1 && (bytes.ContainsRune(values[0].value, '\n') || !hasRecordField(values[0].value)) {
		where = outermost
	}
	for _, one := range values {
		kept, count := p.prune(one.value, where, 0)
		removed += count
		if kept != nil {
			rest = append(append(append(rest, one.before...), kept...), one.after...)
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

// position is where a value stands, which says how likely it is to be a record.
type position int

const (
	outermost position = iota
	listed             // a line, or an element of an array
	named              // a member of an object
)

// deepest is how far into a value records are looked for. Each level reads all that is below it again.
const deepest = 32

// prune returns what is left of a value, or nil.
func (p Phrase) prune(value []byte, where position, depth int) (rest []byte, removed int) {
	if !p.inEscaped(string(value)) {
		return value, 0
	}
	if !isContainer(value) || depth > deepest {
		return nil, 1
	}
	members, closing := splitMembers(value)
	if where != outermost && value[0] == '{' && p.isMatchingRecord(value, members, where) {
		return nil, 1
	}
	inner := named
	if value[0] == '[' {
		inner = listed
	}
	rest = []byte{value[0]}
	for _, member := range members {
		kept, count := p.prune(member.value, inner, depth+1)
		if p.inEscaped(string(member.key) + string(kept)) {
			kept, count = nil, 1
		}
		if removed += count; kept == nil {
			continue
		}
		if len(rest) == 1 {
			member.before = members[0].before
		}
		rest = append(append(append(rest, member.before...), member.key...), kept...)
	}
	rest = append(rest, closing...)
	// The phrase runs over several members.
	if p.inEscaped(string(rest)) {
		if where == outermost {
			return []byte{value[0], value[len(value)-1]}, len(members)
		}
		return nil, 1
	}
	return rest, removed
}

// isMatchingRecord reports whether an object that holds the phrase goes whole, so that no skill finds half
// a record. A map of like values, and an object around other records, lose only their matching members.
func (p Phrase) isMatchingRecord(object []byte, members []part, where position) bool {
	if holdsRecords(object, 0) {
		return hasRecordField(object) && slices.ContainsFunc(members, func(member part) bool {
			return !isContainer(member.value) && p.inEscaped(string(member.value))
		})
	}
	return where == listed || hasRecordField(object) ||
		slices.ContainsFunc(members, func(member part) bool { return kind(member.value) != kind(members[0].value) })
}

func hasRecordField(value []byte) bool {
	var fields map[string]json.RawMessage
	_ = json.Unmarshal(value, &fields)
	return slices.ContainsFunc([]string{"id", "text", "content"}, func(name string) bool { return fields[name] != nil })
}

// holdsRecords reports whether a value is a list or map of objects, or wraps one.
func holdsRecords(value []byte, depth int) bool {
	if !isContainer(value) || depth > deepest {
		return false
	}
	members, _ := splitMembers(value)
	return len(members) > 0 && !slices.ContainsFunc(members, func(member part) bool { return member.value[0] != '{' }) ||
		slices.ContainsFunc(members, func(member part) bool { return holdsRecords(member.value, depth+1) })
}
