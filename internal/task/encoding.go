package task

import (
	"bytes"
	"encoding/binary"
	"unicode/utf16"
)

// An encoding is what must be remembered to turn a file's text back into its bytes.
type encoding struct {
	bom   string
	order byteOrder // nil unless UTF-16
}

type byteOrder interface {
	binary.ByteOrder
	binary.AppendByteOrder
}

// decode returns UTF-8 without a byte order mark. Damaged UTF-16 is returned as it is, and then fails to parse.
func decode(content []byte) ([]byte, encoding) {
	e := sniff(content)
	body := content[len(e.bom):]
	if e.order == nil {
		return body, e
	}
	units := make([]uint16, len(body)/2)
	for i := range units {
		units[i] = e.order.Uint16(body[2*i:])
	}
	if src := []byte(string(utf16.Decode(units))); bytes.Equal(e.encode(src), content) {
		return src, e
	}
	return content, encoding{}
}

func sniff(content []byte) encoding {
	for _, e := range [...]encoding{{"\ufeff", nil}, {"\xff\xfe", binary.LittleEndian}, {"\xfe\xff", binary.BigEndian}} {
		if bytes.HasPrefix(content, []byte(e.bom)) {
			return e
		}
	}
	switch {
	case len(content) < 2:
	case content[1] == 0:
		return encoding{order: binary.LittleEndian}
	case content[0] == 0:
		return encoding{order: binary.BigEndian}
	}
	return encoding{}
}

func (e encoding) encode(src []byte) []byte {
	out := []byte(e.bom)
	if e.order == nil {
		return append(out, src...)
	}
	for _, unit := range utf16.Encode(bytes.Runes(src)) {
		out = e.order.AppendUint16(out, unit)
	}
	return out
}
