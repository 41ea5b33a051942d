package proxy

import (
	"bytes"
	"compress/gzip"
	"io"
	"net/http"
	"slices"
	"strings"
)

// maxOverheard is how much of a response the judge is shown.
const maxOverheard = 8 << 20

// acceptOnlyGzip keeps a server from answering in an encoding that the judge cannot read.
func acceptOnlyGzip(header http.Header) {
	if strings.Contains(header.Get("Accept-Encoding"), "gzip") {
		header.Set("Accept-Encoding", "gzip")
	}
}

// encodingOf names all of a body's encodings, in their usual spelling.
func encodingOf(header http.Header) string {
	return strings.TrimPrefix(strings.ToLower(strings.Join(header.Values("Content-Encoding"), ",")), "x-")
}

// overhear has a response reported before the command can act on all of it.
func overhear(response *http.Response, answered func(*Response)) {
	heard := &Response{Status: response.StatusCode, Header: response.Header.Clone()}
	kind := strings.ToLower(response.Header.Get("Content-Type"))
	isText := slices.ContainsFunc([]string{"text/", "json", "xml", "yaml", "mpegurl"}, func(word string) bool { return strings.Contains(kind, word) })
	if !isText || response.StatusCode/100 != 2 || response.ContentLength == 0 || response.Request.Method == http.MethodHead {
		answered(heard)
		return
	}
	response.Body = &overheard{ReadCloser: response.Body, response: heard, length: response.ContentLength, answered: answered}
}

type overheard struct {
	io.ReadCloser
	response *Response
	length   int64
	answered func(*Response)
}

func (o *overheard) Read(into []byte) (int, error) {
	n, err := o.ReadCloser.Read(into)
	if o.response != nil {
		o.response.Body = append(o.response.Body, into[:n]...)
		if size := len(o.response.Body); err != nil || size >= maxOverheard || int64(size) == o.length {
			o.answered(o.response)
			o.response = nil
		}
	}
	return n, err
}

// Text returns as much of the body as can be read, inflated if the server compressed it.
func (r *Response) Text() []byte {
	if encodingOf(r.Header) != "gzip" {
		return r.Body
	}
	inflated, err := gzip.NewReader(bytes.NewReader(r.Body))
	if err != nil {
		return nil
	}
	text, _ := io.ReadAll(io.LimitReader(inflated, 4*maxOverheard)) // the body may be only the start
	return text
}
