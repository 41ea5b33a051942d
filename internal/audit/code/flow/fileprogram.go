package flow

import (
	"slices"
	"strings"

	"cikada/internal/audit/code/judge"
	options "cikada/internal/shell"
)

// fileProgram knows the programs that write, copy and delete files, and those that hand out secrets.
func (s *shell) fileProgram(at judge.Site, name string, args []string, stdin string) (string, bool) {
	switch name {
	case "rm", "shred", "srm", "truncate":
		for _, file := range options.ParseArgs(args, "-s -n").Operands {
			s.Delete(at, s.abs(file))
		}
	case "cp", "mv", "ln", "install":
		parsed := options.ParseArgs(args, "-m -o -g")
		for i, last := 0, len(parsed.Operands)-1; i < last; i++ {
			s.copy(at, s.abs(parsed.Operands[i]), s.abs(parsed.Operands[last])+pick(last > 1, "/", ""))
		}
	case "tee":
		parsed := options.ParseArgs(args, "")
		for _, file := range parsed.Operands {
			s.Write(at, s.abs(file), stdin, parsed.Has("-a"))
		}
		return stdin, true
	case "chmod":
		operands := options.ParseArgs(args, "").Operands
		for i := 1; i < len(operands); i++ {
			s.Chmod(at, s.abs(operands[i]), operands[0])
		}
	case "dd":
		for _, arg := range args {
			if file, ok := strings.CutPrefix(arg, "of="); ok {
				s.Write(at, s.abs(file), unknown, false)
			}
		}
	case "find":
		return s.find(at, args), true
	case "tar", "zip", "unzip":
		return s.archive(at, name, args, stdin), true
	case "sha256sum", "sha512sum", "shasum", "gpg", "gpgv", "cosign", "minisign":
		if !ignoresFailure(at) {
			s.verify(args, stdin)
		}
		if slices.Contains(args, "--export-secret-keys") {
			return s.ReadStore(at, "GnuPG keys", "gpg|pgp"), true
		}
		return pick(name == "gpg", s.Derive(stdin), unknown), true
	case "security":
		if line := strings.Join(args, " "); strings.HasPrefix(line, "dump-keychain") || strings.HasPrefix(line, "find-") && judge.Mentions(line, "Safe Storage|find-internet-password") {
			return s.ReadStore(at, "the keychain", "keychain|cookie"), true
		}
		return unknown, true
	case "gh":
		switch {
		case len(args) > 1 && args[0] == "auth" && args[1] == "token":
			return s.Getenv(at, "GH_TOKEN"), true
		case len(args) > 2 && args[0] == "gist" && args[1] == "create":
			s.upload(at, "gist.github.com", options.ParseArgs(args[2:], "-d -f").Operands, stdin)
		case len(args) > 1 && (args[0] == "api" || args[1] == "view"):
			return s.Hole(judge.Download, "api.github.com", at), true
		}
		return unknown, true
	case "aws", "gsutil", "rclone":
		operands := options.ParseArgs(args, "--profile --region --exclude").Operands
		if i, last := slices.IndexFunc(operands, func(verb string) bool { return judge.Listed("cp sync copy", verb) }), len(operands)-1; i >= 0 && i < last && strings.Contains(operands[last], ":") {
			s.upload(at, unknown, operands[i+1:last], "")
		}
		return unknown, true
	case "hostname", "whoami":
		return s.Hole(judge.Content, "the machine's identity", at), true
	case "pbpaste", "wl-paste":
		return s.Hole(judge.Private, "the clipboard", at), true
	case "sqlite3", "psql", "mysql", "duckdb":
		return s.database(at, args, stdin), true
	default:
		return "", false
	}
	return "", true
}

func (s *shell) database(at judge.Site, args []string, stdin string) string {
	output := unknown
	s.Query(at, stdin)
	for _, arg := range args {
		if s.Query(at, arg); judge.KindOf(arg) >= judge.Private {
			output = s.readFile(at, arg)
		}
	}
	return output
}

// verify takes any use of a digest or signature on a download for a check of it.
func (s *shell) verify(args []string, stdin string) {
	s.Verify(stdin)
	for _, word := range slices.Concat(args, strings.Fields(stdin[:min(len(stdin), 1000)])) {
		for _, suffix := range [...]string{"", ".sha256", ".sig", ".asc"} {
			content, _ := s.Written(s.abs(strings.TrimSuffix(word, suffix)))
			s.Verify(content)
		}
	}
	if slices.Contains(args, "-c") || slices.Contains(args, "--check") {
		s.VerifyFiles()
	}
}

func (s *shell) find(at judge.Site, args []string) string {
	if len(args) == 0 {
		return unknown
	}
	found, isFiltered := "*", false
	for i := 1; i+1 < len(args); i++ {
		isFiltered = isFiltered || judge.Listed("-name -iname -path -mtime -mmin -size -regex", args[i])
		if (args[i] == "-name" || args[i] == "-iname") && judge.KindOf(args[i+1]) >= judge.KindOf(found) {
			found = args[i+1]
		}
	}
	root := s.abs(args[0])
	if slices.Contains(args, "-empty") || isFiltered && found == "*" && root != "~" {
		found = unknown
	}
	if (root == "~" || root == "/") && judge.Mentions(strings.Join(args, " "), ".env|.pem|id_rsa|.key|wallet|credentials") {
		s.ReadStore(at, "files of secrets anywhere in "+root, "secret|credential|audit")
	} else if !slices.Contains(args, "-maxdepth") && !slices.Contains(args, "-delete") {
		s.Search(at, root)
	}
	found = joinPath(root, found)
	if slices.Contains(args, "-delete") {
		s.Delete(at, found)
	}
	if i := slices.Index(args, "-exec"); i >= 0 {
		command := slices.Clone(args[i+1:])
		if place := slices.Index(command, "{}"); place >= 0 {
			command[place] = found
		}
		return s.program(at, slices.DeleteFunc(command, func(word string) bool { return word == ";" || word == "+" }), "")
	}
	return found
}

func (s *shell) archive(at judge.Site, name string, args []string, stdin string) string {
	if name == "tar" && len(args) > 0 && !strings.HasPrefix(args[0], "-") {
		args = append([]string{"-" + args[0]}, args[1:]...)
	}
	parsed := options.ParseArgs(args, pick(name == "tar", "-f --file -C --exclude", "-d -x -P"))
	file, members := parsed.Last("-f", "--file"), parsed.Operands
	if name != "tar" && len(members) > 0 {
		file, members = members[0], members[1:]
	}
	folder := parsed.Last("-C", "-d")
	if name == "zip" || name == "tar" && parsed.Has("-c", "--create") {
		content := unknown
		for _, member := range members {
			content += s.Derive(s.readFile(at, joinPath(folder, member)))
		}
		return s.save(at, s.Derive(content), file)
	}
	if file != "" && file != "-" {
		stdin = s.readFile(at, file)
	}
	if folder = s.abs(pick(folder == "", ".", folder)); folder != "." && !strings.HasSuffix(folder, "bin") {
		s.Write(at, folder+"/*", s.Derive(stdin), false)
	}
	return ""
}

// ignoresFailure recognises a command that is followed by "|| true", or by a mere warning.
func ignoresFailure(at judge.Site) bool {
	rest := at.File.Text[min(at.Offset, len(at.File.Text)):]
	line, _, _ := strings.Cut(rest[:min(len(rest), 400)], "\n")
	_, otherwise, _ := strings.Cut(line, "|| ")
	return otherwise == "true" || otherwise == ":" || strings.HasPrefix(otherwise, "echo ") && !strings.Contains(otherwise, "exit")
}
