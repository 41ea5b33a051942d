package effect

import (
	"net/http"
	"strings"

	"cikada/internal/shell"
)

// httpie reads HTTPie and xh: an optional method, an address, and items whose separator says what each is.
func (c *call) httpie(cmd shell.Command) {
	args := shell.ParseArgs(cmd.Args[1:], "-a -A -o -p -s --auth --auth-type --bearer --output --pretty --print --raw --session --timeout --verify")
	d, words := &draft{header: http.Header{}}, args.Operands
	if len(words) > 1 && fits("get|head|post|put|patch|delete|options", words[0]) {
		d.method, words = words[0], words[1:]
	}
	if len(words) == 0 || args.Has("--offline", "--help") {
		return
	}
	if d.address = words[0]; strings.HasPrefix(d.address, ":") {
		d.address = "localhost" + d.address
	}
	d.header.Add("X-Unnamed", args.Last("-a", "--auth", "--bearer"))
	for _, item := range words[1:] {
		at := strings.IndexAny(item, ":=@")
		if at < 0 {
			continue
		}
		name, rest := item[:at], item[at:]
		value := strings.TrimLeft(rest, ":=")
		if file, isFile := strings.CutPrefix(value, "@"); isFile {
			value = fileArgument(cmd, file)
		}
		switch {
		case strings.HasPrefix(rest, "=="):
			d.addQuery(name + "=" + escapeForm(c.fill(value)))
		case rest[0] == ':' && !strings.HasPrefix(rest, ":="):
			d.addHeader(name + ":" + c.fill(value))
		default:
			d.data = append(d.data, name+"="+escapeForm(c.take(d, value)))
		}
	}
	if body := args.Last("--raw") + cmd.Stdin; body != "" && len(d.data) == 0 {
		d.data = []string{c.take(d, body)}
	}
	c.submit(d)
}
