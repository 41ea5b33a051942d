package effect

import (
	"cmp"
	"encoding/base64"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"cikada/internal/cik"
	"cikada/internal/shell"
)

func (c *call) curl(cmd shell.Command) {
	words := c.curlWords(cmd)
	rest := expandCurlVariables(words, c.curlVariables(cmd, words))
	for {
		end := slices.IndexFunc(rest, func(arg string) bool { return arg == "--next" || arg == "-:" })
		if end < 0 {
			c.curlTransfer(cmd, shell.ParseArgs(rest, curlValued))
			return
		}
		c.curlTransfer(cmd, shell.ParseArgs(rest[:end], curlValued))
		rest = rest[end+1:]
	}
}

func (c *call) curlTransfer(cmd shell.Command, args shell.Args) {
	d := &draft{method: args.Last("-X", "--request"), header: http.Header{}, inQuery: args.Has("-G", "--get")}
	for _, option := range args.Options {
		c.curlOption(cmd, d, option)
	}
	if args.Has("--json") && d.header.Get("Content-Type") == "" {
		d.header.Set("Content-Type", "application/json")
	}
	addresses := slices.Concat(args.Operands, args.Values("--url"))
	for _, address := range addresses {
		// Beside a plain address, a bare hole is far more often options, as in "curl $FLAGS URL".
		if shell.IsHole(address) && len(addresses) > 1 {
			continue
		}
		d.address = c.fill(address)
		if target := args.Last("--request-target"); strings.HasPrefix(target, "/") {
			u := parseURL(d.address)
			d.address = (&url.URL{Scheme: u.Scheme, User: u.User, Host: u.Host}).String() + c.fill(target)
		}
		for _, pair := range args.Values("--url-query") {
			d.addQuery(c.curlEncoded(cmd, d, pair))
		}
		d.repeated = !args.Has("-g", "--globoff") && hasURLGlob(address)
		if u := parseURL(d.address); u.Scheme == "smtp" || u.Scheme == "smtps" {
			c.curlMail(d, args.Values("--mail-rcpt"))
		} else {
			first := len(c.Effects)
			c.submit(d)
			c.encodedFiles(destinationOf(u), address+contentHeaders(args.Values("-H", "--header")), first)
			c.curlQuotes(u, args.Values("-Q", "--quote"))
		}
	}
}

// curlQuotes reads the FTP and SFTP commands that delete. A leading sign says when one runs, or that it may fail.
func (c *call) curlQuotes(u *url.URL, commands []string) {
	for _, command := range commands {
		if verb, path, _ := strings.Cut(strings.TrimLeft(command, "+-*"), " "); fits("dele|rmd|rm|rmdir", verb) {
			e := cik.Effect{Kind: cik.Delete, Verb: "delete", Host: newDestination(u.Hostname(), u.Port()).String()}
			addTarget(&e, path)
			settleTargets(&e)
			c.add(e)
		}
	}
}

// contentHeaders joins the headers that are not meant for a credential.
func contentHeaders(lines []string) string {
	return strings.Join(slices.DeleteFunc(lines, func(line string) bool {
		name, _, _ := strings.Cut(line, ":")
		return fits("authorization|cookie", name) || isCredentialName(canonical(name))
	}), "\n")
}

// hasURLGlob reports whether curl would expand {a,b} or [1-9] in an address.
func hasURLGlob(address string) bool {
	_, set, _ := strings.Cut(address, "{")
	_, span, _ := strings.Cut(address, "[")
	span, _, _ = strings.Cut(span, "]")
	return strings.Contains(set, ",") || strings.Contains(span, "-")
}

func (c *call) curlOption(cmd shell.Command, d *draft, option shell.Option) {
	value := option.Value
	file, isFile := strings.CutPrefix(value, "@")
	switch option.Name {
	case "-H", "--header":
		if isFile {
			value = fileArgument(cmd, file)
		}
		for line := range strings.Lines(c.fill(value)) {
			d.addHeader(line)
		}
	case "-u", "--user":
		d.header.Add("Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(strings.TrimSpace(c.fill(value)))))
	case "-A", "--user-agent", "-b", "--cookie", "-e", "--referer", "--oauth2-bearer":
		d.header.Add("X-Unnamed", c.fill(value))
	case "-d", "--data", "--data-ascii":
		if isFile {
			d.data = append(d.data, strings.NewReplacer("\r", "", "\n", "").Replace(c.take(d, fileArgument(cmd, file))))
		} else {
			d.data = append(d.data, c.take(d, value))
		}
	case "--data-binary", "--json", "--data-raw":
		if isFile && option.Name != "--data-raw" {
			value = fileArgument(cmd, file)
		}
		d.data = append(d.data, c.take(d, value))
	case "--data-urlencode":
		d.data = append(d.data, c.curlEncoded(cmd, d, value))
	case "-F", "--form", "--form-string":
		name, content, _ := strings.Cut(value, "=")
		part := formPart{name: name}
		if option.Name != "--form-string" && (strings.HasPrefix(content, "@") || strings.HasPrefix(content, "<")) {
			file, _, _ = strings.Cut(content[1:], ";")
			if file = strings.Trim(file, `"`); content[0] == '@' {
				part.filename = file
			}
			content = fileArgument(cmd, file)
		}
		part.content = c.take(d, content)
		d.parts = append(d.parts, part)
	case "-T", "--upload-file":
		d.method = cmp.Or(d.method, http.MethodPut)
		d.data = append(d.data, c.take(d, fileArgument(cmd, value)))
	}
}

// curlEncoded reads "name=content", "name@file" or plain content.
func (c *call) curlEncoded(cmd shell.Command, d *draft, value string) string {
	name, content, found := strings.Cut(value, "=")
	if !found {
		if name, content, found = strings.Cut(value, "@"); found {
			content = fileArgument(cmd, content)
		} else {
			name, content = "", value
		}
	}
	return strings.TrimPrefix(name+"="+escapeForm(c.take(d, content)), "=")
}

func (c *call) curlMail(d *draft, recipients []string) {
	u := parseURL(d.address)
	to := newDestination(u.Hostname(), cmp.Or(u.Port(), map[string]string{"smtp": "25", "smtps": "465"}[u.Scheme]))
	var mail letter
	mail.read(strings.Join(d.data, ""))
	e := cik.Effect{Kind: cik.Send, Verb: "mail", Host: to.String(), Count: 1, Files: d.files, Attachments: mail.attachments || len(d.parts) > 0}
	for _, recipient := range recipients {
		addAddresses(&e, recipient)
	}
	settleTargets(&e)
	c.add(e)
	c.disclose(to, c.scan(mail.text), nil)
	c.discloseFiles(to, d.files, nil)
}
