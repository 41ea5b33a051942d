package effect

import (
	"bytes"
	"cmp"
	"mime/multipart"
	"net/http"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"cikada/internal/cik"
	"cikada/internal/secret"
	"cikada/internal/shell"
)

// draft is a request as a command line describes it. Its strings may hold holes.
type draft struct {
	method, address string
	header          http.Header
	data            []string
	parts           []formPart
	// files are those whose content the data and the parts hold.
	files []string
	// inQuery sends the data as the URL's query.
	inQuery bool
	// repeated means that the address stands for several.
	repeated bool
}

type formPart struct{ name, filename, content string }

// take notes the files that text comes from, and returns it with their content filled in.
func (c *call) take(d *draft, text string) string {
	d.files = union(d.files, c.sources(text))
	return c.fill(text)
}

func (d *draft) addHeader(line string) {
	if name, value, found := strings.Cut(line, ":"); found {
		d.header.Add(strings.TrimSpace(name), strings.TrimSpace(value))
	} else {
		d.header.Add("X-Unnamed", line)
	}
}

func (d *draft) addQuery(pair string) {
	if strings.Contains(d.address, "?") {
		d.address += "&" + pair
	} else {
		d.address += "?" + pair
	}
}

func (d *draft) request() Request {
	req := Request{Method: d.method, URL: parseURL(d.address), Header: d.header.Clone()}
	contentType := "application/x-www-form-urlencoded"
	switch data := strings.Join(d.data, "&"); {
	case d.inQuery:
		req.URL.RawQuery += "&" + data
	case len(d.parts) > 0:
		req.Body, contentType = encodeParts(d.parts)
		req.Header.Del("Content-Type")
		req.Method = cmp.Or(d.method, http.MethodPost)
	case len(d.data) > 0:
		req.Body = []byte(data)
		req.Method = cmp.Or(d.method, http.MethodPost)
	}
	if req.Header.Get("Content-Type") == "" {
		req.Header.Set("Content-Type", contentType)
	}
	return req
}

// encodeParts ignores write errors, since a buffer has none.
func encodeParts(parts []formPart) (content []byte, contentType string) {
	var buffer bytes.Buffer
	form := multipart.NewWriter(&buffer)
	for _, part := range parts {
		if part.filename == "" {
			_ = form.WriteField(part.name, part.content)
		} else if file, err := form.CreateFormFile(part.name, filepath.Base(part.filename)); err == nil {
			_, _ = file.Write([]byte(part.content))
		}
	}
	form.Close()
	return buffer.Bytes(), form.FormDataContentType()
}

// escapeForm encodes a form value and keeps its holes, which must still be seen in the body's text.
func escapeForm(value string) string {
	if shell.Known(value) {
		return url.QueryEscape(value)
	}
	return strings.NewReplacer("%", "%25", "&", "%26", "+", "%2B", "=", "%3D").Replace(value)
}

// submit reads a drafted request by the same rules as one on the wire.
func (c *call) submit(d *draft) {
	req := d.request()
	if req.URL.Scheme == "file" {
		return
	}
	c.Outside = true
	x := newExchange(req)
	x.handMade, x.fromFiles = true, len(d.files) > 0
	effects := c.classify(x)
	if x.to.name == "" && len(d.files) == 0 {
		// Nothing shows but that there is a request, and the proxy will see where it goes.
		effects = slices.DeleteFunc(effects, func(e cik.Effect) bool { return e.Kind == cik.Share || e.Kind == cik.Delete })
	}
	for _, e := range effects {
		e.Files = d.files
		e.Unbounded = e.Unbounded || d.repeated || e.Kind == cik.Share && len(d.files) == 0 && !shell.Known(string(req.Body))
		c.add(e)
	}
	misplaced := c.misplacedSecrets(x)
	c.disclose(x.to, misplaced, nil)
	c.discloseFiles(x.to, d.files, func(found secret.Known) bool {
		visible := strings.Contains(x.body.text, found.Value)
		return visible && !hasValue(misplaced, found) && c.belongsAt(found, x.to, x.routes)
	})
}
