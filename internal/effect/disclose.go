package effect

import (
	"encoding/base64"
	"maps"
	"slices"
	"strings"

	"cikada/internal/cik"
	"cikada/internal/secret"
	"cikada/internal/shell"
)

// Leaks reports the secrets in data that is bound for host, which may have a port or be empty.
// Raw data does not show what is a credential, so a secret may go anywhere within its own service or bound hosts.
func (r Reader) Leaks(host string, data []byte) []cik.Effect {
	c := r.begin()
	to := parseDestination(host)
	c.disclose(to, slices.DeleteFunc(c.scan(string(data)), func(found secret.Known) bool {
		return c.belongsAt(found, to, [][]string{nil})
	}), nil)
	return c.finish().Effects
}

func (c *call) scan(text string) []secret.Known {
	if !c.setLoaded && c.Secrets != nil {
		c.set, c.setLoaded = c.Secrets(), true
	}
	found := c.set.Scan([]byte(text))
	c.outgoing = append(c.outgoing, text)
	c.seen = append(c.seen, found...)
	return found
}

func (c *call) disclose(to destination, secrets []secret.Known, files []string) {
	if len(secrets) == 0 {
		return
	}
	var names []string
	for _, found := range secrets {
		names = append(names, found.Name)
	}
	disclosure := cik.Effect{Kind: cik.Disclose, Host: to.String(), Targets: union(names), Count: 1, Files: files}
	// However often it is met, a secret is out once it is out.
	if slices.ContainsFunc(c.Effects, func(e cik.Effect) bool { return e.Kind == cik.Disclose && e.Host == disclosure.Host }) {
		disclosure.Count = 0
	}
	c.add(disclosure)
}

// discloseFiles reports the secrets in files that are sent, but for those that allowed accepts.
func (c *call) discloseFiles(to destination, files []string, allowed func(secret.Known) bool) {
	for _, file := range files {
		found, done := c.inFile[file]
		if !done {
			// The owner's set comes first, because it knows which variable and service a value has.
			found = c.scan(c.content(file))
			if _, rewritten := c.written[file]; !rewritten || !shell.Known(c.written[file]) {
				for _, other := range secret.InFile(file) {
					if !hasValue(found, other) {
						found = append(found, other)
					}
				}
			}
			c.seen = append(c.seen, found...)
			c.inFile[file] = found
		}
		if allowed != nil {
			found = slices.DeleteFunc(slices.Clone(found), allowed)
		}
		c.disclose(to, found, []string{file})
	}
}

func hasValue(secrets []secret.Known, wanted secret.Known) bool {
	return slices.ContainsFunc(secrets, func(other secret.Known) bool { return other.Value == wanted.Value })
}

// belongsAt reports whether a secret is a credential for a destination, however the path is understood.
func (c *call) belongsAt(found secret.Known, to destination, routes [][]string) bool {
	if to.isAmong(c.Bindings[found.Variable]) || to.isAmong(c.Bindings[found.Name]) || to.isAmong(found.Homes()) {
		return true
	}
	for _, route := range routes {
		if !slices.ContainsFunc(c.servicesAt(to, route), func(s *service) bool { return s.issued(found) }) {
			return false
		}
	}
	return true
}

func (c *call) isBoundHost(to destination) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(c.Bindings)), to.isAmong)
}

// misplacedSecrets returns the secrets in a classified request that are not going home as credentials.
func (c *call) misplacedSecrets(x *exchange) []secret.Known {
	found := c.scan(x.everything())
	c.outgoing = append(c.outgoing, x.fields.labelled())
	if len(found) == 0 {
		return nil
	}
	inContent := c.scan(x.content(c.servicesAt(x.to, x.routes[0])))
	return slices.DeleteFunc(found, func(known secret.Known) bool {
		// A credential for a host that is not yet known is judged on the wire.
		atHome := x.to.name == "" || c.belongsAt(known, x.to, x.routes)
		return atHome && !hasValue(inContent, known)
	})
}

// everything returns all that the request holds, as it is and decoded.
func (x *exchange) everything() string {
	texts := []string{x.envelope(), x.body.text, x.mailText, x.body.decodedParts}
	if x.body.text != string(x.Body) {
		texts = append(texts, string(x.Body))
	}
	// A label of a host name is too short for most secrets, so they are split over several.
	if strings.Count(x.URL.Host, ".") > 2 {
		texts = append(texts, strings.ReplaceAll(x.URL.Host, ".", ""))
	}
	for _, inner := range x.calls {
		texts = append(texts, inner.everything())
	}
	// No encoding runs on across a semicolon.
	return strings.Join(texts, ";\n")
}

// envelope returns the request's method, address and headers, decoded.
func (x *exchange) envelope() string {
	password, _ := x.URL.User.Password()
	lines := []string{x.Method, x.URL.User.Username(), password, x.URL.Scheme + "://" + x.URL.Host + x.URL.Path, x.URL.RawQuery}
	for _, name := range slices.Sorted(maps.Keys(x.Header)) {
		for _, value := range x.Header[name] {
			lines = append(lines, name+": "+value)
			if scheme, encoded, _ := strings.Cut(value, " "); strings.EqualFold(scheme, "basic") {
				plain, _ := base64.StdEncoding.DecodeString(strings.TrimSpace(encoded)) // as far as it is well formed
				lines = append(lines, string(plain))
			}
		}
	}
	return strings.Join(lines, "\n") + "\n"
}

// content returns the parts of the request that are no place for a credential.
func (x *exchange) content(owners []*service) string {
	var text strings.Builder
	text.WriteString(x.mailText)
	if len(owners) > 0 && !owners[0].CredentialInPath {
		text.WriteString(x.URL.Path + "\n")
	}
	fs := x.fields
	if len(owners) == 0 && !x.isMessage {
		fs = x.body.fields // an unknown service may take its key anywhere in the address
	}
	for _, f := range fs {
		text.WriteString(f.spelling + "\n")
		if !isCredentialName(f.leaf()) || x.isMessage && f.leaf() != f.name {
			text.WriteString(f.value + "\n")
		}
	}
	for _, inner := range x.calls {
		text.WriteString(inner.content(owners))
	}
	if !x.body.parsed && len(x.calls) == 0 {
		text.WriteString(x.body.text)
	}
	return text.String()
}

func isCredentialName(name string) bool {
	for suffix := range strings.FieldsSeq("key token secret password passwd auth assertion appid clientid") {
		if strings.HasSuffix(name, suffix) {
			return true
		}
	}
	return false
}

// showsSecretVariable covers local effects, for which the owner's secrets are not loaded.
func (c *call) showsSecretVariable(text string) bool {
	return slices.ContainsFunc(c.Environ, func(pair string) bool {
		_, value, _ := strings.Cut(pair, "=")
		return len(value) >= 8 && !strings.HasPrefix(value, "/") && strings.Contains(text, value) && len(secret.Find(pair)) > 0
	})
}

// scrub makes sure that nothing in e shows a secret, even one that was given as a recipient or a host.
func (c *call) scrub(e *cik.Effect) {
	clean := func(text string) string {
		lower := strings.ToLower(text)
		shows := func(known secret.Known) bool { return strings.Contains(lower, strings.ToLower(known.Value)) }
		if text != "" && (slices.ContainsFunc(c.seen, shows) || len(c.set.Scan([]byte(text+";"+strings.ReplaceAll(text, ".", "")))) > 0 || c.showsSecretVariable(text)) {
			e.Unbounded = e.Unbounded || !e.Local && e.Kind != cik.Disclose
			return "[secret]"
		}
		return shell.Show(text)
	}
	e.Bucket = clean(e.Bucket)
	e.Host, e.Service, e.Verb, e.Currency = clean(e.Host), clean(e.Service), clean(e.Verb), clean(e.Currency)
	for _, list := range [][]string{e.Targets, e.Files} {
		for i := range list {
			list[i] = clean(list[i])
		}
	}
}
