package erase

import (
	"bytes"
	"encoding/json"
)

const jsonSpace = " \t\r\n"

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

// kind is the same for two arrays, two objects, two strings, or two of anything else.
func kind(value []byte) byte {
	if isContainer(value) || value[0] == '"' {
		return value[0]
	}
	return 0
}
