package entry

import (
	"bytes"
	"fmt"
)

// The limits of a file that is to be judged. Real ones stay far below each.
const (
	MaxBytes   = 4 << 20
	MaxLines   = 100_000
	MaxEntries = 20_000
	// maxRead bounds the entries with their contexts, since a long heading is read again with each entry below it.
	maxRead = 8 << 20
)

// The limits that a file can pass.
var (
	ErrTooLarge       = limitError{"it is larger than %d MiB", MaxBytes >> 20}
	ErrTooManyLines   = limitError{"it has more than %d lines", MaxLines}
	ErrTooManyEntries = limitError{"it has more than %d entries", MaxEntries}
	errTooMuchContext = limitError{"its entries, each with its headings and parent items, come to more than %d MiB", maxRead >> 20}
)

type limitError struct {
	format string
	limit  int
}

func (e limitError) Error() string { return fmt.Sprintf(e.format, e.limit) }

// CheckSize says whether data is too large or has too many lines to be parsed at all.
func CheckSize(data []byte) error {
	switch {
	case len(data) > MaxBytes:
		return ErrTooLarge
	case len(data) > MaxLines && countLines(data) > MaxLines:
		return ErrTooManyLines
	}
	return nil
}

func countLines(data []byte) int {
	return max(bytes.Count(data, []byte("\n")), bytes.Count(data, []byte("\r")))
}

// Check says which limit a Markdown file passes, if any.
func Check(data []byte) error {
	// A file this small is quick to judge whatever it holds, which spares most a reading.
	const small = 4 << 10
	if err := CheckSize(data); err != nil || len(data) <= small {
		return err
	}
	entries, read := Parse(data).Entries, 0
	if len(entries) > MaxEntries {
		return ErrTooManyEntries
	}
	for _, e := range entries {
		read += len(e.Text)
		for _, above := range e.Context {
			read += len(above)
		}
	}
	if read > maxRead {
		return errTooMuchContext
	}
	return nil
}
