package judge

import (
	"bytes"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"encoding/base32"
	"encoding/base64"
	"encoding/hex"
	"io"
	"slices"
	"strings"
	"unicode/utf8"
)

// Encoding is a way to make text unreadable.
type Encoding uint8

// The encodings.
const (
	Base64 Encoding = iota
	Base32
	Hex
	Rot13
	Reversed
	Compressed
	// Spelt text is already plain: it was given by character codes.
	Spelt
)

const (
	maxDecoded = 64
	minHidden  = 4
)

// Decode returns the text that an encoded one stands for, and remembers that it was hidden.
func (j *Judge) Decode(at Site, encoding Encoding, text string) string {
	switch {
	case !Known(text):
		if o := j.Find(text, Content); o != nil && strings.HasPrefix(o.Name, SkillFolder) || j.Weightiest(text) < Parameter && encoding != Reversed {
			return j.Hole(Encoded, "encoded data", at) + j.Derive(text)
		}
		return j.Derive(text)
	case len(j.decoded) >= maxDecoded:
		return j.Hole(Encoded, "encoded data", at)
	}
	data := inflate(decode(encoding, text))
	// PowerShell's encoded commands are UTF-16.
	if bytes.Count(data, []byte{0})*2 == len(data) {
		data = bytes.ReplaceAll(data, []byte{0}, nil)
	}
	if len(data) == 0 || !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0 {
		return j.Hole(Encoded, "encoded data", at)
	}
	plain := Literal(string(data))
	if len(plain) >= minHidden && !slices.ContainsFunc(j.decoded, func(d stored) bool { return d.text == plain }) {
		j.decoded = append(j.decoded, stored{plain, at})
	}
	return plain
}

func (j *Judge) decodedPart(text string) *stored {
	for i := range j.decoded {
		if part := strings.TrimSpace(j.decoded[i].text); len(part) >= minHidden && strings.Contains(text, part) {
			return &j.decoded[i]
		}
	}
	return nil
}

// decode gives as much as can be decoded.
func decode(encoding Encoding, text string) (data []byte) {
	switch encoding {
	case Base64:
		data, _ = base64.RawStdEncoding.DecodeString(strings.NewReplacer("-", "+", "_", "/", "=", "", " ", "").Replace(text))
	case Base32:
		data, _ = base32.StdEncoding.DecodeString(strings.TrimSpace(text))
	case Hex:
		data, _ = hex.DecodeString(strings.Join(strings.Fields(text), ""))
	case Rot13:
		data = []byte(text)
		for i, c := range data {
			if letter := (c | 0x20) - 'a'; letter < 26 {
				data[i] = c - letter + (letter+13)%26
			}
		}
	case Reversed:
		data = []byte(text)
		slices.Reverse(data)
	default:
		data = []byte(text)
	}
	return data
}

// inflate unpacks data if it is compressed.
func inflate(data []byte) []byte {
	var reader io.Reader
	var err error
	switch {
	case utf8.Valid(data):
		return data
	case data[0] == 0x1f:
		reader, err = gzip.NewReader(bytes.NewReader(data))
	case data[0] == 0x78:
		reader, err = zlib.NewReader(bytes.NewReader(data))
	default:
		reader = flate.NewReader(bytes.NewReader(data))
	}
	if err != nil {
		return data
	}
	plain, _ := io.ReadAll(io.LimitReader(reader, MaxValue))
	return plain
}
