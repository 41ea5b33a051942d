package entry

import (
	"encoding/binary"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// An encoding is what must be remembered to turn a file's text back into its bytes.
type encoding struct {
	bom   string
	order byteOrder // nil unless UTF-16
	tail  string    // the odd last byte of a UTF-16 file
}

type byteOrder interface {
	binary.ByteOrder
	binary.AppendByteOrder
}

// Decode returns a file's text in UTF-8, without a byte order mark.
func Decode(data []byte) string {
	text, _ := decode(data)
	return text
}

func decode(data []byte) (string, encoding) {
	text := string(data)
	if rest, ok := strings.CutPrefix(text, "\ufeff"); ok {
		return rest, encoding{bom: "\ufeff"}
	}
	e := sniffUTF16(text)
	// A host that reads UTF-8 shows such a passage to the model, so it must not be decoded into noise.
	if e.order == nil || holdsUTF8Passage(text) {
		return text, encoding{}
	}
	units := data[len(e.bom):]
	out := make([]byte, 0, len(units))
	for ; len(units) >= 2; units = units[2:] {
		r := rune(e.order.Uint16(units))
		if utf16.IsSurrogate(r) && len(units) >= 4 {
			if pair := utf16.DecodeRune(r, rune(e.order.Uint16(units[2:]))); pair != utf8.RuneError {
				r, units = pair, units[2:]
			}
		}
		if utf16.IsSurrogate(r) { // unpaired: kept in the three bytes that UTF-8 would give it
			out = append(out, 0xed, 0x80|byte(r>>6)&0x3f, 0x80|byte(r)&0x3f)
		} else {
			out = utf8.AppendRune(out, r)
		}
	}
	e.tail = string(units)
	return string(out), e
}

func sniffUTF16(text string) encoding {
	switch {
	case strings.HasPrefix(text, "\xff\xfe"):
		return encoding{bom: text[:2], order: binary.LittleEndian}
	case strings.HasPrefix(text, "\xfe\xff"):
		return encoding{bom: text[:2], order: binary.BigEndian}
	case len(text) < 4:
	case text[0] != 0 && text[1] == 0 && text[2] != 0 && text[3] == 0:
		return encoding{order: binary.LittleEndian}
	case text[0] == 0 && text[1] != 0 && text[2] == 0 && text[3] != 0:
		return encoding{order: binary.BigEndian}
	}
	return encoding{}
}

// holdsUTF8Passage reports whether text has a longer stretch of readable UTF-8 than UTF-16 gives by chance.
func holdsUTF8Passage(text string) bool {
	const passage = 24
	length := 0
	for _, r := range text {
		switch {
		case r == utf8.RuneError, r < ' ' && r != '\n' && r != '\r' && r != '\t':
			length = 0
		case r == '0': // the high byte of kana
			length = max(0, length-1)
		default:
			length += utf8.RuneLen(r)
		}
		if length >= passage {
			return true
		}
	}
	return false
}

func (e encoding) encode(text string) []byte {
	out := append(make([]byte, 0, len(e.bom)+len(text)), e.bom...)
	if e.order == nil {
		return append(out, text...)
	}
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		if size == 1 && len(text) >= 3 && text[0] == 0xed && text[1]&0xe0 == 0xa0 && text[2]&0xc0 == 0x80 {
			r, size = 0xd000|rune(text[1]&0x3f)<<6|rune(text[2]&0x3f), 3
		}
		if r > 0xffff {
			high, low := utf16.EncodeRune(r)
			out, r = e.order.AppendUint16(out, uint16(high)), low
		}
		out, text = e.order.AppendUint16(out, uint16(r)), text[size:]
	}
	return append(out, e.tail...)
}
