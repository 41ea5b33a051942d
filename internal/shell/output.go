package shell

import (
	"encoding/base64"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
)

// output predicts what a program prints. For most that is a hole, which remembers the files that went in.
func output(c Command) string {
	args := c.Args[1:]
	switch c.Name() {
	case "true", "false", ":", "test", "[":
		return ""
	case "pwd":
		return c.Dir + "\n"
	case "echo":
		return echo(args)
	case "printf":
		return printf(args)
	case "seq":
		return seq(args)
	case "tee":
		return c.Stdin
	case "cat":
		if parsed := ParseArgs(args, ""); len(parsed.Options) == 0 {
			return concatenate(c, parsed.Operands)
		}
		return blur(concatenate(c, ParseArgs(args, "").Operands))
	case "base64":
		parsed := ParseArgs(args, "-w -b --wrap")
		return recode(concatenate(c, slices.Concat(parsed.Operands, parsed.Values("--input"))), parsed.Has("-d", "-D", "--decode"))
	case "tr":
		if len(args) == 2 && args[0] == "-d" && (args[1] == `\n` || args[1] == "\n") && Known(c.Stdin) {
			return strings.ReplaceAll(c.Stdin, "\n", "")
		}
	case "base32", "xxd", "od", "gzip", "bzip2", "xz", "zstd", "rev", "tac", "sort", "uniq", "strings":
		return blur(concatenate(c, ParseArgs(args, "-w -b --wrap").Operands))
	case "head", "tail", "cut":
		return blur(concatenate(c, ParseArgs(args, "-n -c -d -f").Operands))
	case "tar", "zip", "grep", "sed", "awk", "jq":
		// The first operand is a mode, an archive, a pattern or a program.
		operands := ParseArgs(args, "-f -C -A -B -m -F").Operands
		if c.Name() == "tar" && len(args) > 0 && strings.HasPrefix(args[0], "-") {
			return blur(concatenate(c, operands))
		}
		return blur(concatenate(c, operands[min(1, len(operands)):]))
	case "wc", "sha256sum", "shasum", "md5sum", "curl", "wget":
		return Unknown
	}
	return blur(c.Stdin)
}

// recode predicts base64, without its line breaks.
func recode(input string, decodes bool) string {
	if input == "" || IsHole(input) {
		return blur(input)
	}
	if decodes {
		plain, err := base64.StdEncoding.DecodeString(strings.TrimSpace(input))
		if err != nil {
			return blur(input)
		}
		return string(plain)
	}
	encoded := base64.StdEncoding.EncodeToString([]byte(Show(input)))
	if !Known(input) {
		encoded += blur(input)
	}
	return encoded + "\n"
}

func concatenate(c Command, operands []string) string {
	if len(operands) == 0 {
		return c.Stdin
	}
	var out strings.Builder
	for _, operand := range operands {
		if out.Len() > maxScriptBytes {
			return blur(out.String())
		}
		if operand == "-" {
			out.WriteString(c.Stdin)
		} else {
			out.WriteString(contentOfFile(join(c.Dir, operand)))
		}
	}
	return out.String()
}

func echo(args []string) string {
	end, escapes := "\n", false
	for len(args) > 0 && len(args[0]) > 1 && args[0][0] == '-' && strings.Trim(args[0][1:], "neE") == "" {
		if strings.Contains(args[0], "n") {
			end = ""
		}
		escapes = escapes || strings.Contains(args[0], "e")
		args = args[1:]
	}
	if escapes {
		return printf([]string{"%b" + end, strings.Join(args, " ")})
	}
	return strings.Join(args, " ") + end
}

func printf(args []string) string {
	if len(args) > 0 && args[0] == "--" {
		args = args[1:]
	}
	if len(args) == 0 {
		return ""
	}
	all := strings.Join(args, "")
	format, args := args[0], args[1:]
	var out strings.Builder
	for {
		text, used, err := expand.Format(&expand.Config{}, format, append([]string{}, args...))
		if err != nil || out.Len() > maxScriptBytes {
			return blur(all)
		}
		out.WriteString(text)
		if args = args[used:]; used == 0 || len(args) == 0 {
			break
		}
	}
	if Known(out.String()) && !Known(all) {
		return blur(all) // %d has turned a hole into a number
	}
	return out.String()
}

func seq(args []string) string {
	if len(args) == 1 {
		args = []string{"1", args[0]}
	}
	if len(args) != 2 {
		return Unknown
	}
	first, errFirst := strconv.ParseInt(args[0], 10, 32)
	last, errLast := strconv.ParseInt(args[1], 10, 32)
	if errFirst != nil || errLast != nil || last < first || last-first >= maxRounds {
		return Unknown
	}
	var out strings.Builder
	for n := first; n <= last; n++ {
		out.WriteString(strconv.FormatInt(n, 10) + "\n")
	}
	return out.String()
}
