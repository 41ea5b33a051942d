package effect

import (
	"net/http"
	"net/url"
	"strings"

	"cikada/internal/cik"
)

// batchEffects reads each call of a multipart batch as a request of its own.
func (c *call) batchEffects(x *exchange) []cik.Effect {
	var effects []cik.Effect
	if x.inBatch || len(x.body.calls) == 0 || len(x.body.calls) > maxBatchCalls || hasUnknownName(x.body.fields) {
		return []cik.Effect{unreadable()}
	}
	x.calls = nil
	for _, text := range x.body.calls {
		inner, ok := x.innerCall(text)
		if !ok {
			return []cik.Effect{unreadable()}
		}
		effects = append(effects, c.acts(inner)...)
		x.calls = append(x.calls, inner)
	}
	return Merge(effects)
}

// innerCall reads one call. It goes to the batch's host and inherits its query.
func (x *exchange) innerCall(text string) (*exchange, bool) {
	line, rest, _ := strings.Cut(strings.TrimLeft(text, "\r\n"), "\n")
	words := strings.Fields(line)
	if len(words) < 2 || len(words) > 3 {
		return nil, false
	}
	address, err := url.Parse(words[1])
	var head letter
	header, content := head.splitHeader(rest)
	if err != nil || head.unreadable {
		return nil, false
	}
	address.Scheme, address.Host = x.URL.Scheme, x.URL.Host
	address.RawQuery += "&" + x.URL.RawQuery
	for name, values := range x.Header {
		if _, own := header[name]; !own && !strings.HasPrefix(name, "Content-") {
			header[name] = values
		}
	}
	inner := newExchange(Request{Method: words[0], URL: address, Header: http.Header(header), Body: []byte(strings.TrimRight(content, "\r\n"))})
	inner.inBatch, inner.handMade, inner.onWire = true, true, x.onWire
	return inner, true
}
