package early

import "io"

// Messages between the parts hold numbers of four bytes, and texts and lists that begin with their length.

func appendNumber(message []byte, n int) []byte {
	return append(message, byte(n>>24), byte(n>>16), byte(n>>8), byte(n))
}

func appendText(message []byte, text string) []byte {
	return append(appendNumber(message, len(text)), text...)
}

// reader keeps its first error, and reads nothing after it.
type reader struct {
	from io.Reader
	err  error
}

func (r *reader) bytes(count int) []byte {
	data := make([]byte, count)
	if r.err == nil {
		_, r.err = io.ReadFull(r.from, data)
	}
	return data
}

func (r *reader) number() int {
	b := r.bytes(4)
	if r.err != nil {
		return 0
	}
	return int(b[0])<<24 | int(b[1])<<16 | int(b[2])<<8 | int(b[3])
}

func (r *reader) text() string { return string(r.bytes(r.number())) }
