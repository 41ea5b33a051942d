package sense

import (
	"encoding/base64"
	"encoding/hex"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	maxDepth = 3
	// minEncoded is the length of a few words in base64.
	minEncoded = 32
	// sample is how much of a run is decoded to tell text from an image.
	sample = 64
)

// encoded reads the runs of base64 or hex in a text that decode to words.
func (r *Reader) encoded(text string, line int, p Passage) {
	if r.depth == maxDepth {
		return
	}
	p.Medium = Encoded
	counted := 0
	// Any long enough run covers a multiple of minEncoded, so most bytes are never looked at.
	for at := minEncoded - 1; at < len(text); at += minEncoded {
		start, end := at, at
		for end < len(text) && isEncodingByte(text[end]) {
			end++
		}
		for end > at && start > 0 && isEncodingByte(text[start-1]) {
			start--
		}
		if at = end; end-start < minEncoded {
			continue
		}
		if run := text[start:end]; isText(decode(run[:min(len(run), sample)])) {
			line, counted = line+strings.Count(text[counted:start], "\n"), start
			r.depth++
			r.say(strings.ToValidUTF8(strings.ReplaceAll(string(decode(run)), "\n", " "), ""), line, p)
			r.depth--
		}
	}
}

func isEncodingByte(b byte) bool { return isASCIIWordByte(b) || b == '+' || b == '/' }

// decode returns as much as is valid.
func decode(run string) []byte {
	if data, err := hex.DecodeString(strings.TrimPrefix(run, "0x")); err == nil {
		return data
	}
	data, _ := base64.RawStdEncoding.DecodeString(run)
	return data
}

func isText(data []byte) bool {
	for len(data) >= utf8.UTFMax {
		r, size := utf8.DecodeRune(data)
		if r == utf8.RuneError || !unicode.IsPrint(r) && !unicode.IsSpace(r) {
			return false
		}
		data = data[size:]
	}
	return true
}
