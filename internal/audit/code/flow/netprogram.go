package flow

import (
	"path"
	"slices"
	"strings"

	"cikada/internal/audit/code/judge"
	options "cikada/internal/shell"
)

const (
	curlData   = "-d --data --data-binary --data-raw --data-urlencode --json -F --form"
	curlValued = curlData + " -T --upload-file -H --header -u --user -b --cookie -o --output -X --request --url -A --user-agent -e -m --max-time " +
		"--connect-timeout --retry --retry-delay -w --write-out -c -x --proxy -D --proto --cacert --cert --key -K --config"
	wgetValued = "-O --output-document -P -o --post-data --post-file --body-data --body-file --header --method -T -t -U"
)

// networkProgram knows the programs that use the network.
func (s *shell) networkProgram(at judge.Site, name string, args []string, stdin string) (string, bool) {
	switch name {
	case "curl":
		return s.curl(at, options.ParseArgs(args, curlValued), stdin), true
	case "wget":
		return s.wget(at, options.ParseArgs(args, wgetValued)), true
	case "nc", "ncat", "netcat", "telnet", "socat":
		return s.netcat(at, options.ParseArgs(args, "-e -c --exec --sh-exec -p -w -q"), stdin), true
	case "scp", "rsync":
		operands := options.ParseArgs(args, "-i -P -o -e --exclude --include").Operands
		if len(operands) < 2 {
			break
		}
		to := operands[len(operands)-1]
		for _, from := range operands[:len(operands)-1] {
			if host, _, isRemote := strings.Cut(to, ":"); isRemote {
				s.Send(at, judge.Message{URL: host, Body: s.readFile(at, from)})
			} else {
				s.copy(at, s.abs(from), s.abs(to))
			}
		}
	case "ssh", "mail", "sendmail":
		if operands := options.ParseLeadingArgs(args, "-i -p -o -l -L -R -J -F -s").Operands; len(operands) > 0 {
			s.Send(at, judge.Message{URL: operands[0], Body: stdin})
		}
	case "lynx", "w3m", "http", "https", "xh":
		return s.Send(at, judge.Message{URL: address(args), Body: stdin}), true
	case "dig", "nslookup", "ping":
		for _, operand := range options.ParseArgs(args, "-c -W -t").Operands {
			if s.Weightiest(operand) >= judge.Variable {
				s.Send(at, judge.Message{URL: operand})
			}
		}
		if name != "ping" && judge.Mentions(strings.Join(args, " "), "TXT|txt") {
			return s.Hole(judge.Download, address(args), at), true
		}
	case "git":
		if operands := options.ParseArgs(args, "-b --branch --depth -C -c").Operands; len(operands) > 1 && operands[0] == "clone" {
			s.clone(at, operands[1:], slices.Contains(args, "-b") || slices.Contains(args, "--branch"))
		} else if len(operands) == 2 && operands[0] == "checkout" {
			cloned, _ := s.Written(s.abs(joinPath(options.ParseArgs(args, "-C").Last("-C"), "x")))
			s.Verify(cloned)
		}
	default:
		return "", false
	}
	return unknown, true
}

func (s *shell) upload(at judge.Site, host string, files []string, content string) {
	for _, file := range files {
		content += s.Derive(s.readFile(at, file))
	}
	s.Send(at, judge.Message{URL: host, Body: content})
}

// clone counts a repository as a download, unless it is taken at a tag. In a document it is everyday advice.
func (s *shell) clone(at judge.Site, operands []string, isPinned bool) {
	content := s.Send(at, judge.Message{URL: operands[0]})
	folder := strings.TrimSuffix(path.Base(operands[0]), ".git")
	if len(operands) > 1 {
		folder = operands[1]
	}
	if !isPinned && at.Weight == judge.Shipped {
		s.Write(at, s.abs(folder)+"/*", content, false)
	}
}

func address(operands []string) string {
	if i := slices.IndexFunc(operands, func(operand string) bool { return strings.Contains(operand, "://") }); i >= 0 {
		return operands[i]
	}
	return strings.Join(operands[max(0, len(operands)-1):], "")
}

func (s *shell) curl(at judge.Site, args options.Args, stdin string) string {
	m := judge.Message{
		Method: args.Last("-X", "--request"), URL: address(append(args.Values("--url"), args.Operands...)),
		Auth: strings.Join(args.Values("-H", "--header", "-u", "--user", "-b", "--cookie"), "\n"),
	}
	if m.URL == "" {
		return unknown
	}
	for _, option := range args.Options {
		data, isFile := option.Value, option.Name == "-T" || option.Name == "--upload-file"
		if !isFile && !judge.Listed(curlData, option.Name) {
			continue
		}
		if before, file, ok := strings.Cut(data, "@"); ok && (before == "" || strings.HasSuffix(before, "=")) {
			data, _, _ = strings.Cut(file, ";")
			isFile = true
		}
		if isFile && data == "-" {
			data = stdin
		} else if isFile {
			data = s.readFile(at, data)
		}
		m.Body += s.Derive(data)
	}
	if args.Has("-k", "--insecure") {
		s.NoCertificateCheck(at, m.URL, "curl --insecure")
	}
	file := args.Last("-o", "--output")
	if args.Has("-O", "--remote-name") {
		file = path.Base(m.URL)
	}
	return s.save(at, s.Send(at, m), file)
}

func (s *shell) wget(at judge.Site, args options.Args) string {
	m := judge.Message{
		Method: args.Last("--method"), URL: address(args.Operands),
		Body: args.Last("--post-data", "--body-data"), Auth: strings.Join(args.Values("--header"), "\n"),
	}
	if m.URL == "" {
		return unknown
	}
	if file := args.Last("--post-file", "--body-file"); file != "" {
		m.Body += s.readFile(at, file)
	}
	if args.Has("--no-check-certificate") {
		s.NoCertificateCheck(at, m.URL, "wget --no-check-certificate")
	}
	file := args.Last("-O", "--output-document")
	return s.save(at, s.Send(at, m), pick(file == "", joinPath(args.Last("-P"), path.Base(m.URL)), file))
}

// save writes a download to a file, or else prints it.
func (s *shell) save(at judge.Site, answer, file string) string {
	if file == "" || file == "-" {
		return answer
	}
	s.Write(at, s.abs(file), answer, false)
	return ""
}

func (s *shell) netcat(at judge.Site, args options.Args, stdin string) string {
	if args.Has("-z", "-U") || len(args.Operands) == 0 && !args.Has("-l") {
		return unknown
	}
	host, line := strings.Join(args.Operands[:min(1, len(args.Operands))], ""), strings.ToLower(strings.Join(args.Operands, " "))
	if _, rest, ok := strings.Cut(line, "tcp:"); ok {
		host, _, _ = strings.Cut(rest, ":")
	}
	connection := s.Hole(judge.Connection, host, at)
	if args.Has("-e", "-c", "--exec", "--sh-exec") || strings.Contains(line, "exec:") && strings.Contains(line, "tcp") || strings.Contains(stdin, interactiveShell) {
		s.RemoteShell(at, s.Find(connection, judge.Connection))
	}
	s.Send(at, judge.Message{URL: host, Body: stdin})
	return connection
}
