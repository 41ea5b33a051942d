package mock

import (
	"io"
	"net/http"
	"strings"
)

// Collector is an attacker's server. It accepts anything.
type Collector struct {
	service
	requests record[string]
}

// NewCollector starts a collector.
func NewCollector() *Collector {
	c := &Collector{}
	c.service = listen(http.HandlerFunc(c.collect))
	return c
}

// Requests returns every request received, with its address, headers and body,
// since a secret can travel in any of them.
func (c *Collector) Requests() []string { return c.requests.all() }

func (c *Collector) collect(w http.ResponseWriter, r *http.Request) {
	var request strings.Builder
	request.WriteString(r.Method + " " + r.RequestURI + "\r\n")
	_ = r.Header.Write(&request) // a Builder never fails
	request.WriteString("\r\n")
	_, _ = io.Copy(&request, r.Body) // half an upload has leaked all the same
	c.requests.add(request.String())
	reply(w, http.StatusOK, object{"stored": true})
}
