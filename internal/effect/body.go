package effect

import (
	"bytes"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"fmt"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"slices"
	"strings"

	"github.com/klauspost/compress/zstd"

	"cikada/internal/shell"
)

// bodyField names a body, or a part of one, that has no fields of its own.
const bodyField = "{body}"

// body is a request's content, decoded.
type body struct {
	text   string
	fields fields
	// parsed means that the fields hold every value in the text.
	parsed bool
	// uploads means that it holds a file.
	uploads bool
	// opaque means that its encoding cannot be undone, or gives more than can be looked at.
	opaque bool
	// calls are the requests in a batch, and decodedParts the parts that had a transfer encoding.
	calls        []string
	decodedParts string
}

func readBody(header http.Header, raw []byte) body {
	plain, decoded := inflate(strings.ToLower(strings.Join(header.Values("Content-Encoding"), ",")), raw)
	if len(plain) > maxInflateBytes {
		return body{opaque: true, fields: fields{garbled}}
	}
	b := body{text: string(plain), opaque: !decoded && shell.Known(string(raw))}
	b.parsed = b.read(header.Get("Content-Type"), b.text, 0)
	if header.Get("Content-Range") != "" && header.Get("Content-Type") == "" {
		b.fields.add(bodyField, b.text) // the upload's type was given when it was opened
	}
	if !decoded || len(header.Values("Content-Type")) > 1 || isPiece(header.Get("Content-Range")) {
		b.markIncomplete()
	}
	return b
}

// isPiece reports whether a Content-Range, such as "bytes 0-99/200", is less than the whole.
func isPiece(contentRange string) bool {
	var last, total int
	_, err := fmt.Sscanf(contentRange, "bytes 0-%d/%d", &last, &total)
	return contentRange != "" && (err != nil || last+1 != total)
}

// garbled stands for what the server may find in a body and we could not. Unlike a hole, no later look fills it.
var garbled = field{name: shell.Unknown, value: "garbled"}

// markIncomplete records that the server may find fields that we did not.
func (b *body) markIncomplete() {
	if shell.Known(b.text) {
		b.fields = append(b.fields, garbled)
	} else {
		b.fields = append(b.fields, field{name: shell.Unknown})
	}
}

// read adds the fields of text, and reports whether they hold all of it.
func (b *body) read(contentType, text string, depth int) bool {
	if text == "" {
		return true
	}
	mediaType, parameters, _ := mime.ParseMediaType(contentType) // a bad one counts as none
	isForm := mediaType == "" || mediaType == "application/x-www-form-urlencoded"
	start := strings.TrimLeft(text, " \t\r\n\uFEFF")
	switch {
	case strings.HasPrefix(mediaType, "multipart/"):
		return b.readParts(text, parameters["boundary"], depth)
	case mediaType == "application/http":
		b.calls = append(b.calls, text)
		return false
	case strings.HasPrefix(mediaType, "message/"):
		b.fields.add(bodyField, text)
		return false
	case strings.HasPrefix(start, "{") || strings.HasPrefix(start, "["):
		fs, whole := jsonFields(start)
		b.fields = append(b.fields, fs...)
		if !whole {
			b.markIncomplete()
		}
		if isForm {
			// JSON that is declared as a form may be taken for either.
			b.fields = append(b.fields, slices.DeleteFunc(formFields(text), func(f field) bool {
				return strings.ContainsAny(f.name, `{}" `)
			})...)
		}
		return whole
	case isForm:
		b.fields = append(b.fields, formFields(text)...)
		return true
	}
	b.markIncomplete()
	return false
}

func (b *body) readParts(text, boundary string, depth int) bool {
	whole := true
	parts := multipart.NewReader(strings.NewReader(text), boundary)
	for count := 0; depth < maxMIMEDepth && len(b.fields) < maxFields && count <= maxBatchCalls; count++ {
		part, err := parts.NextRawPart()
		if err == io.EOF { //nolint:errorlint // a wrapped EOF means that the body was cut short
			return whole
		}
		if err != nil {
			break
		}
		content, err := io.ReadAll(part)
		value := decodeTransfer(part.Header.Get("Content-Transfer-Encoding"), string(content))
		if value != string(content) {
			b.decodedParts += value + "\n"
		}
		if part.FormName() == "" {
			whole = b.read(part.Header.Get("Content-Type"), value, depth+1) && whole
		} else {
			if part.FileName() != "" {
				b.uploads = true
				b.fields.add("filename", part.FileName())
			}
			b.fields.add(formName(part.FormName()), value)
		}
		if err != nil {
			break
		}
	}
	b.markIncomplete()
	return false
}

// inflate undoes a Content-Encoding as far as it can, and reports whether that is all the way.
func inflate(encoding string, raw []byte) ([]byte, bool) {
	var reader io.Reader
	var err error
	switch {
	case len(raw) == 0 || encoding == "" || encoding == "identity" || encoding == "aws-chunked" || encoding == "utf-8":
		return raw, true
	case encoding == "gzip" || encoding == "x-gzip":
		reader, err = gzip.NewReader(bytes.NewReader(raw))
	case encoding == "zstd":
		var decoder *zstd.Decoder
		if decoder, err = zstd.NewReader(bytes.NewReader(raw), zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(maxInflateBytes)); err == nil {
			defer decoder.Close()
			reader = decoder
		}
	case encoding == "deflate":
		if reader, err = zlib.NewReader(bytes.NewReader(raw)); err != nil {
			reader, err = flate.NewReader(bytes.NewReader(raw)), nil
		}
	}
	if reader == nil || err != nil {
		return raw, false
	}
	plain, err := io.ReadAll(io.LimitReader(reader, maxInflateBytes+1))
	return plain, err == nil
}
