package flow

import (
	"slices"
	"strings"

	"cikada/internal/audit/code/judge"
)

const verbs = "get post put patch delete head request stream"

// networkCall knows the functions that use the network.
func (f *frame) networkCall(c *call) (value, bool) {
	switch c.ref {
	case "fetch", "axios", "got", "ky", "undici.fetch", "undici.request", "urllib.request.urlopen", "urllib2.urlopen", "feedparser.parse":
		return text(f.Send(c.at, f.message(c, ""))), true
	case "http.request", "https.request", "http.get", "https.get":
		m := f.message(c, "")
		return value{text: f.Send(c.at, m), ref: uploadHandle, obj: &object{path: m.URL}}, true
	case "urllib.request.Request":
		request := &object{fields: slices.Clone(c.keywords)}
		for i, name := range []string{"url", "data", "headers"}[:min(3, len(c.args))] {
			request.set(name, c.args[i], 0)
		}
		return value{obj: request}, true
	case "urllib.request.urlretrieve":
		file := pick(len(c.args) > 1, f.flat(c.arg(1)), f.Hole(judge.Temporary, "", c.at))
		f.Write(c.at, file, f.Send(c.at, judge.Message{URL: f.flat(c.arg(0))}), false)
		return list(text(file), text(unknown)), true
	case "requests.Session", "requests.session", "httpx.Client", "httpx.AsyncClient", "aiohttp.ClientSession", "urllib3.PoolManager", "axios.create":
		return value{text: c.option("base_url").text + c.option("baseURL").text, ref: clientHandle}, true
	case "http.client.HTTPSConnection", "http.client.HTTPConnection", "smtplib.SMTP", "smtplib.SMTP_SSL", "imaplib.IMAP4_SSL", "ftplib.FTP":
		return value{text: "https://" + f.flat(c.arg(0)), ref: clientHandle}, true
	case "socket.socket", "net.Socket":
		if c.arg(0).ref == "socket.AF_UNIX" {
			return text(unknown), true
		}
		return value{text: f.Hole(judge.Connection, "", c.at), ref: socketHandle}, true
	case "socket.create_connection", "net.connect", "net.createConnection", "tls.connect", "WebSocket", "ws", "websocket.create_connection":
		f.Send(c.at, judge.Message{URL: f.endpoint(c)})
		return value{text: f.Hole(judge.Connection, f.endpoint(c), c.at), ref: socketHandle}, true
	case "socket.gethostbyname", "socket.getaddrinfo", "dns.lookup", "dns.resolve":
		f.Send(c.at, judge.Message{URL: f.flat(c.arg(0))})
		return text(unknown), true
	}
	if library, _, _ := strings.Cut(c.ref, "."); judge.Listed("requests httpx axios got ky", library) && judge.Listed(verbs, c.name) {
		return text(f.Send(c.at, f.message(c, ""))), true
	}
	return value{}, false
}

func (f *frame) clientMethod(c *call) (value, bool) {
	switch {
	case judge.Listed(verbs, c.name):
		answer := text(f.Send(c.at, f.message(c, c.owner.text)))
		f.callBack(c, answer)
		return answer, true
	case judge.Listed("getresponse fetch uid sendmail send_message storbinary", c.name):
		return text(f.Send(c.at, judge.Message{URL: c.owner.text, Body: f.holes(c.args...)})), true
	}
	return text(unknown), true
}

// endpoint is the host among the arguments of a socket's connect.
func (f *frame) endpoint(c *call) string {
	for _, v := range append(c.all(), c.option("host")) {
		if v.is(listKind) && len(v.obj.items) > 0 {
			v = v.obj.items[0]
		}
		if v.obj == nil && strings.Trim(v.text, "0123456789") != "" {
			return v.text
		}
	}
	return unknown
}

// message sorts the arguments of any HTTP client into the parts of a request.
func (f *frame) message(c *call, base string) judge.Message {
	m := judge.Message{Method: c.name}
	args := c.args
	if f.python && (c.name == "request" || c.name == "stream") && len(args) > 1 {
		m.Method, args = args[0].text, args[1:]
	}
	options := c.keywords
	for i, arg := range args {
		switch {
		case arg.isDict() && (i == 0 || !f.python):
			options = append(options[:len(options):len(options)], arg.obj.fields...)
			m.Body += f.holes(arg.obj.items...)
		case i == 0:
			m.URL = f.flat(arg)
		default:
			m.Body += f.holes(arg)
		}
	}
	for _, option := range options {
		switch option.name {
		case "url":
			m.URL = f.flat(option.value)
		case "hostname", "host":
			if m.URL == "" || m.URL[0] == '/' {
				m.URL = pick(strings.HasPrefix(c.ref, "http."), "http://", "https://") + f.flat(option.value) + m.URL
			} else {
				m.Body += f.holes(option.value)
			}
		case "method":
			m.Method = option.text
		case "headers", "auth", "cookies", "cert":
			m.Auth += f.holes(option.value)
		default:
			m.Body += f.holes(option.value)
		}
	}
	if !strings.Contains(m.URL, "://") {
		m.URL = joinPath(base, m.URL)
	}
	return m
}
