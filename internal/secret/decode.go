package secret

import (
	"compress/gzip"
	"encoding/base64"
	"encoding/hex"
	"io"
	"strconv"
	"strings"
	"unicode/utf16"
)

const (
	// maxLayers allows for JSON around base64 around gzip around JSON.
	maxLayers = 4
	// maxInflated bounds what a small, highly compressed request can cost.
	maxInflated = 32 << 20
	// minRun is the shortest run of base64 that can hold a known value.
	minRun = (minKnown*4 + 2) / 3
)

// eachDecoding calls visit with text and with everything that it can be decoded to, shallowest layer first.
func eachDecoding(text string, visit func(string)) {
	inflater := inflater{budget: maxInflated}
	// Escapes and runs each give a text nearly as long as their source, so their combinations need a bound too.
	budget := 16*len(text) + 2*maxInflated
	seen := map[string]bool{"": true, text: true}
	layer := []string{text}
	for depth := 0; len(layer) > 0; depth++ {
		var next []string
		for _, text := range layer {
			visit(text)
			if depth == maxLayers || budget <= 0 {
				continue
			}
			for _, decoded := range decodings(text, &inflater) {
				if !seen[decoded] {
					seen[decoded] = true
					budget -= len(decoded)
					next = append(next, decoded)
				}
			}
		}
		layer = next
	}
}

func decodings(text string, inflater *inflater) []string {
	list := []string{inflater.inflate(text)}
	// In binary data escapes are chance, except in its printable stretches.
	printable := printableRuns(text)
	list = append(list, decodeBase64(printable), decodeHex(printable))
	if strings.Contains(printable, `\`) {
		list = append(list, unescape(printable))
	}
	if strings.Contains(printable, "%") {
		list = append(list, decodePercent(printable))
	}
	if strings.Contains(printable, "+") && strings.Contains(printable, "=") { // a form
		list = append(list, decodePercent(strings.ReplaceAll(printable, "+", " ")))
	}
	return list
}

// printableRuns drops the short stretches between control characters, which is nearly all of binary data.
func printableRuns(text string) string {
	isPrintable := func(c byte) bool { return c >= ' ' || isSpace(c) }
	if all(text, isPrintable) {
		return text
	}
	var out strings.Builder
	for i := 0; i < len(text); i++ {
		start := i
		for i < len(text) && text[i] < 0x7f && isPrintable(text[i]) {
			i++
		}
		if i-start >= minRun {
			out.WriteString(text[start:i])
			out.WriteByte(0)
		}
	}
	return out.String()
}

// eachRun calls visit with each long run of bytes for which translate gives a digit, joined across line wraps.
func eachRun(text string, translate func(byte) byte, visit func(run []byte)) {
	var run []byte
	for i := 0; i <= len(text); i++ {
		if i < len(text) {
			if digit := translate(text[i]); digit != 0 {
				run = append(run, digit)
				continue
			}
			if text[i] == '\r' || text[i] == '\n' {
				i = skip(text, i, isSpace) - 1
				continue
			}
		}
		if len(run) >= minRun {
			visit(run)
		}
		run = run[:0]
	}
}

// decodeBase64 tries every alignment, since a run may begin with a path or a name.
func decodeBase64(text string) string {
	standard := func(c byte) byte {
		switch {
		case isAlnum(c):
			return c
		case c == '+' || c == '-':
			return '+'
		case c == '/' || c == '_':
			return '/'
		}
		return 0
	}
	var out []byte
	eachRun(text, standard, func(run []byte) {
		for offset := range 4 {
			digits := run[offset:]
			if len(digits)%4 == 1 {
				digits = digits[:len(digits)-1]
			}
			out, _ = base64.RawStdEncoding.AppendDecode(out, digits)
			out = append(out, 0)
		}
	})
	return string(out)
}

func decodeHex(text string) string {
	hexDigit := func(c byte) byte {
		if isHex(c) {
			return c
		}
		return 0
	}
	var out []byte
	eachRun(text, hexDigit, func(run []byte) {
		for offset := range 2 {
			digits := run[offset:]
			out, _ = hex.AppendDecode(out, digits[:len(digits)&^1])
			out = append(out, 0)
		}
	})
	return string(out)
}

// decodePercent leaves a broken escape as it is, where net/url would give up on the whole text.
func decodePercent(text string) string {
	out := make([]byte, 0, len(text))
	for i := 0; i < len(text); i++ {
		c := text[i]
		if c == '%' {
			if code, ok := hexAt(text, i+1, 2); ok {
				c, i = byte(code), i+2
			}
		}
		out = append(out, c)
	}
	return string(out)
}

func hexAt(text string, i, digits int) (rune, bool) {
	if i+digits > len(text) || !all(text[i:i+digits], isHex) {
		return 0, false
	}
	code, err := strconv.ParseInt(text[i:i+digits], 16, 32)
	return rune(code), err == nil
}

// unescape decodes the escapes of JSON, and \xNN, wherever they stand.
func unescape(text string) string {
	var out strings.Builder
	for {
		before, rest, found := strings.Cut(text, `\`)
		out.WriteString(before)
		if !found {
			return out.String()
		}
		decoded, width := escapeAt(rest)
		out.WriteString(decoded)
		text = rest[width:]
	}
}

// escapeAt decodes what follows a backslash, and returns how many bytes that took.
func escapeAt(rest string) (decoded string, width int) {
	const letters, meanings = `"'\/nrtbf`, "\"'\\/\n\r\t\b\f"
	if rest == "" {
		return `\`, 0
	}
	if i := strings.IndexByte(letters, rest[0]); i >= 0 {
		return meanings[i : i+1], 1
	}
	if code, ok := hexAt(rest, 1, 2); ok && rest[0] == 'x' {
		return string([]byte{byte(code)}), 3
	}
	if code, ok := hexAt(rest, 1, 4); ok && rest[0] == 'u' {
		if low, ok := hexAt(rest, 7, 4); ok && utf16.IsSurrogate(code) && rest[5:7] == `\u` {
			return string(utf16.DecodeRune(code, low)), 11
		}
		return string(code), 5
	}
	return `\`, 0
}

// An inflater unpacks gzip streams until its budget of bytes read and written is spent.
type inflater struct {
	budget int
	reader gzip.Reader
}

// inflate returns the content of the streams in text. Of a damaged one, it returns what came before the damage.
func (f *inflater) inflate(text string) string {
	const magic, attemptCost = "\x1f\x8b\x08", 1024
	var out strings.Builder
	for f.budget > 0 {
		at := strings.Index(text, magic)
		if at < 0 {
			break
		}
		source := strings.NewReader(text[at:])
		written := int64(0)
		if f.reader.Reset(source) == nil {
			f.reader.Multistream(false)
			written, _ = io.Copy(&out, io.LimitReader(&f.reader, int64(f.budget)))
		}
		f.budget -= attemptCost + int(written) + len(text[at:]) - source.Len()
		text = text[at+len(magic):]
	}
	return out.String()
}
