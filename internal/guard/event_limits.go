package guard

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
)

const (
	// MaxEvent leaves room for a file or an image in a call or its result.
	MaxEvent = 64 << 20
	// maxValues bounds the memory of a decoded event, where "{}," takes a hundred bytes.
	maxValues = 500_000
	// maxCommand is the longest "/cikada" command, in bytes. Chat services end messages sooner.
	maxCommand = 16 << 10
)

// ReadEvent returns the JSON of one event of any host, or the limit that it passes.
func ReadEvent(input io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(input, MaxEvent+1))
	switch {
	case err != nil:
		return nil, err
	case len(data) > MaxEvent:
		return nil, fmt.Errorf("it is larger than %d MiB", MaxEvent>>20)
	case len(data) > maxValues && countValues(data) > maxValues:
		return nil, fmt.Errorf("it has more than %d values", maxValues)
	}
	return bytes.TrimPrefix(data, []byte("\uFEFF")), nil
}

// InJSONTerms words an event's field of the wrong type without the names of Go's types.
func InJSONTerms(err error) error {
	if wrong, isWrong := errors.AsType[*json.UnmarshalTypeError](err); isWrong {
		return fmt.Errorf("%s must not be a JSON %s", cmp.Or(wrong.Field, "it"), wrong.Value)
	}
	return err
}

// countValues counts the commas and openings outside strings, each of which leads to one value.
func countValues(data []byte) (count int) {
	for i := 0; i < len(data); i++ {
		switch data[i] {
		case '"':
			i += stringLength(data[i+1:]) + 1
		case ',', '[', '{':
			count++
		}
	}
	return count
}

// stringLength finds the quote that ends a string, which an even number of backslashes come before.
func stringLength(rest []byte) int {
	for at := 0; ; at++ {
		next := bytes.IndexByte(rest[at:], '"')
		if next < 0 {
			return len(rest)
		}
		if at += next; (at-len(bytes.TrimRight(rest[:at], `\`)))%2 == 0 {
			return at
		}
	}
}
