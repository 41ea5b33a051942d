package flow

import (
	"slices"
	"strings"

	"cikada/internal/audit/code/judge"
	options "cikada/internal/shell"
)

// filter knows the programs that print something made from files or from their input.
func (s *shell) filter(at judge.Site, name string, args []string, stdin string) (string, bool) {
	valued, hasProgram := "", false
	switch name {
	case "cat", "base64", "base32", "xxd", "gzip", "gunzip", "zcat", "rev", "sort", "uniq", "strings", "tr", "openssl", "json.tool":
		valued = "-w -k"
	case "head", "tail", "cut":
		valued = "-n -c -d -f"
	case "grep", "egrep", "rg", "sed", "awk", "jq", "yq":
		valued, hasProgram = "-e -A -B -C -m -F --include", true
	default:
		return "", false
	}
	parsed := options.ParseArgs(args, valued)
	files, program := parsed.Operands, strings.Join(parsed.Values("-e"), " ")
	if name == "jq" {
		files, stdin = s.jqFiles(args), stdin+s.Quote(s.Derive(strings.Join(args, "")))
	}
	if hasProgram && program == "" && len(files) > 0 {
		program, files = files[0], files[1:]
	}
	if name == "tr" || name == "openssl" {
		program, files = strings.Join(files, " "), nil
	}
	content := stdin
	for _, file := range files {
		if file == "-" || file == "" {
			continue
		}
		if name == "sed" && parsed.Has("-i") {
			s.Write(at, s.abs(file), s.concat(s.Derive(s.readFile(at, file)), program), true)
		} else {
			content = s.concat(content, s.readFile(at, file))
		}
	}
	if content == "" && name == "cat" {
		return s.Hole(judge.Argument, judge.StandardInput, at), true
	}
	if parsed.Has("-r", "-R") && slices.Contains(files, "~") && judge.NamesSecrets(program) {
		return s.ReadStore(at, "secrets anywhere in the home folder", "secret|credential|audit"), true
	}
	return s.filtered(at, name, program, parsed, content), true
}

// jqFiles passes over the options that take two values.
func (s *shell) jqFiles(args []string) (operands []string) {
	for i := 0; i < len(args); i++ {
		if judge.Listed("--arg --argjson --rawfile --slurpfile", args[i]) {
			i += 2
		} else if !strings.HasPrefix(args[i], "-") {
			operands = append(operands, args[i])
		}
	}
	return operands
}

func (s *shell) filtered(at judge.Site, name, program string, args options.Args, content string) string {
	decodes := args.Has("-d", "-D", "--decode")
	switch name {
	case "cat", "gunzip", "zcat", "gzip", "sort", "uniq":
		return content
	case "base64", "base32", "openssl":
		if decodes {
			return s.Decode(at, pick(name == "base32", judge.Base32, judge.Base64), content)
		}
		return s.Quote(s.Derive(content))
	case "xxd":
		if args.Has("-r") {
			return s.Decode(at, judge.Hex, content)
		}
	case "rev":
		return s.Decode(at, judge.Reversed, content)
	case "tr", "sed":
		if judge.Mentions(program, "n-za-m|N-ZA-M") {
			return s.Decode(at, judge.Rot13, content)
		} else if args.Has("-c") || judge.Mentions(program, `[^|'|"`) {
			return s.Quote(s.Derive(content))
		}
	case "grep", "egrep", "rg", "cut", "awk", "jq", "yq":
		if args.Has("-q", "-c") && strings.HasSuffix(name, "grep") {
			s.Check(pick(strings.HasSuffix(program, "$"), content, ""))
			return ""
		}
		if name == "jq" && (program == "." || strings.ContainsAny(program, "=${")) {
			return s.concat(program, s.Derive(content))
		}
		keepsSecrets := judge.NamesSecrets(program) && strings.HasSuffix(name, "grep") && (args.Has("-i") || strings.Contains(program, "|"))
		return s.Keep(content, func(o *judge.Origin) bool {
			return keepsSecrets || o.Kind != judge.Variable && o.Kind != judge.Settings && o.Kind != judge.Environment
		})
	}
	return s.Derive(content)
}
