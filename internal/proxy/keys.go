package proxy

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// Key is a secret and the text of the same length that a command holds in its place, which needs no
// escaping anywhere. It is stored in holds, so its JSON names are part of the ledger's format.
type Key struct {
	Placeholder string `json:"placeholder"`
	Real        string `json:"real,omitempty"`
}

// swaps are the keys that were put into a request, in each spelling that an answer could echo.
type swaps []Key

// put replaces placeholders in a text in which a key must be escaped in some way.
func (s *swaps) put(text string, keys []Key, escape func(string) string) string {
	for _, key := range keys {
		if strings.Contains(text, key.Placeholder) {
			text = strings.ReplaceAll(text, key.Placeholder, escape(key.Real))
			s.add(key, Key{key.Placeholder, escape(key.Real)})
		}
	}
	return text
}

func (s *swaps) add(keys ...Key) {
	for _, key := range keys {
		if !slices.Contains(*s, key) {
			*s = append(*s, key)
		}
	}
}

func verbatim(text string) string { return text }

func inJSON(text string) string {
	quoted, _ := json.Marshal(text) // a string always can be
	return string(quoted[1 : len(quoted)-1])
}

// putInBase64 leaves a text as it is unless it is base64 with a placeholder inside.
func (s *swaps) putInBase64(encoded string, keys []Key) string {
	plain, err := base64.StdEncoding.DecodeString(encoded)
	keyed := s.put(string(plain), keys, verbatim)
	if err != nil || keyed == string(plain) {
		return encoded
	}
	keyed = base64.StdEncoding.EncodeToString([]byte(keyed))
	s.add(Key{encoded, keyed})
	return keyed
}

// withKeys returns a copy of a request with the real keys in it.
func (r *Request) withKeys(keys []Key) (keyed *Request, used swaps) {
	keyed = new(*r)
	if keyed.Header = r.Header.Clone(); keyed.Header == nil {
		keyed.Header = http.Header{}
	}
	if len(keys) == 0 {
		return keyed, nil
	}
	for _, values := range keyed.Header {
		for i, value := range values {
			if scheme, encoded, _ := strings.Cut(value, " "); strings.EqualFold(scheme, "basic") {
				value = scheme + " " + used.putInBase64(encoded, keys)
			}
			values[i] = used.put(value, keys, verbatim)
		}
	}
	if address, err := url.Parse(r.URL); err == nil {
		address.RawPath = used.put(address.EscapedPath(), keys, url.PathEscape)
		address.Path, _ = url.PathUnescape(address.RawPath) // it was escaped here
		address.RawQuery = used.put(address.RawQuery, keys, url.QueryEscape)
		keyed.URL = address.String()
	}
	if slices.ContainsFunc(keys, func(key Key) bool { return bytes.Contains(r.Body, []byte(key.Placeholder)) }) {
		keyed.Body = []byte(used.put(string(r.Body), keys, r.bodyEscape()))
	}
	if len(used) > 0 && keyed.Header.Get("Accept-Encoding") != "" {
		keyed.Header.Set("Accept-Encoding", "identity") // or else an echo could not be seen
	}
	return keyed, used
}

func (r *Request) bodyEscape() func(string) string {
	switch {
	case json.Valid(r.Body):
		return inJSON
	case strings.Contains(r.Header.Get("Content-Type"), "urlencoded"):
		return url.QueryEscape
	}
	return verbatim
}

// Uses returns those of some keys whose placeholders the request holds.
func (r *Request) Uses(keys []Key) []Key {
	_, used := r.withKeys(keys)
	return slices.DeleteFunc(slices.Clone(keys), func(key Key) bool { return !slices.Contains(used, key) })
}

func (s swaps) takeOut(text []byte) []byte {
	for _, key := range s {
		if bytes.Contains(text, []byte(key.Real)) {
			text = bytes.ReplaceAll(text, []byte(key.Real), []byte(key.Placeholder))
		}
	}
	return text
}

func (s swaps) restoreHeader(header http.Header) {
	for _, values := range header {
		for i, value := range values {
			values[i] = string(s.takeOut([]byte(value)))
		}
	}
}

// restoreError keeps a key out of an error that quotes a malformed answer.
func (s swaps) restoreError(err error) error {
	if message := string(s.takeOut([]byte(err.Error()))); message != err.Error() {
		return errors.New(message)
	}
	return err
}

// restore turns the keys that a response echoes back into their placeholders.
func (s swaps) restore(response *http.Response) error {
	if len(s) == 0 {
		return nil
	}
	s.restoreHeader(response.Header)
	if response.ContentLength == 0 || response.Body == http.NoBody || response.Request.Method == http.MethodHead {
		return nil
	}
	body := &restored{Closer: response.Body, from: response.Body, swaps: s, response: response}
	resized := slices.ContainsFunc(s, func(key Key) bool { return len(key.Real) != len(key.Placeholder) })
	switch encoding := encodingOf(response.Header); encoding {
	case "", "identity":
	case "gzip":
		inflated, err := gzip.NewReader(response.Body)
		if err != nil {
			return err
		}
		body.from, resized = inflated, true
		response.Header.Del("Content-Encoding")
	default:
		return errors.New("its answer has the encoding " + strconv.Quote(encoding) + ", in which a key could hide; the request was sent")
	}
	if response.Body = body; resized {
		response.ContentLength = -1
		response.Header.Del("Content-Length")
	}
	return nil
}

// restored is a body with the keys taken out. It delays only bytes that could begin a key.
type restored struct {
	io.Closer
	from     io.Reader
	swaps    swaps
	response *http.Response
	// ready may be delivered, and doubtful follows it.
	ready, doubtful []byte
	err             error
}

func (r *restored) Read(into []byte) (int, error) {
	for len(r.ready) == 0 && r.err == nil && len(into) > 0 {
		var n int
		n, r.err = r.from.Read(into)
		text, keep := r.swaps.takeOut(append(r.doubtful, into[:n]...)), 0
		if r.err == nil {
			keep = r.swaps.begunAtEnd(text)
		} else {
			r.swaps.restoreHeader(r.response.Trailer)
		}
		r.ready, r.doubtful = text[:len(text)-keep], bytes.Clone(text[len(text)-keep:])
	}
	n := copy(into, r.ready)
	if r.ready = r.ready[n:]; len(r.ready) > 0 {
		return n, nil
	}
	return n, r.err
}

// begunAtEnd returns the length of the longest start of a key that a text ends with.
func (s swaps) begunAtEnd(text []byte) (longest int) {
	for _, key := range s {
		for size := min(len(key.Real)-1, len(text)); size > longest; size-- {
			if string(text[len(text)-size:]) == key.Real[:size] {
				longest = size
			}
		}
	}
	return longest
}
