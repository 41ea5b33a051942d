package effect

import (
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"cikada/internal/cik"
	"cikada/internal/shell"
)

// HostProgram is the name of the host's command line.
const HostProgram = "openclaw"

// redirectingOptions have the host's program use another installation or server, write a file, or repair things.
const redirectingOptions = "--url --token --password --profile --dev --container --out --output -o --output-dir --install -i --write-state --non-interactive"

func isOption(arg string) bool { return strings.HasPrefix(arg, "-") }

// IsClearHostCommand reports whether the host's program can only take these arguments as they are read here.
// An unknown option may swallow the next word, be that a subcommand or --help.
func IsClearHostCommand(args []string) bool {
	first := slices.IndexFunc(args, isOption)
	if first < 0 {
		return true
	}
	for i, arg := range args[first:] {
		name, _, _ := strings.Cut(arg, "=")
		switch {
		case oneOf(name, redirectingOptions),
			oneOf(name, "--help -h --dry-run") && i > 0 && !oneOf(args[first+i-1], "--all --json") && isOption(args[first+i-1]),
			first < 2 && !isOption(arg) && strings.Trim(arg, "0123456789") != "":
			return false
		}
	}
	return true
}

// OperationOfHostCommand returns the operation of the tool that a host command matches, or "".
func OperationOfHostCommand(args []string) cik.Operation {
	if len(args) < 2 || !oneOf(args[0], "browser cron automations message nodes") {
		return ""
	}
	return OperationOf(args[0], map[string]any{"action": args[1]})
}

// HostReadsOutside reports whether a host command may print what strangers wrote.
func HostReadsOutside(args []string) bool {
	return len(args) > 1 && (oneOf(args[0], "browser infer capability docs transcripts") || oneOf(args[1], "read search"))
}

// WithAbsoluteHostPaths returns a host command's words as they must be when it runs in another folder.
func WithAbsoluteHostPaths(cmd shell.Command) []string {
	const fileOptions = "--media --file"
	args := slices.Clone(cmd.Args)
	for i := 1; i < len(args); i++ {
		option, path := "", args[i]
		if name, value, found := strings.Cut(path, "="); found && oneOf(name, fileOptions) {
			option, path = name+"=", value
		}
		isPath := option != "" || oneOf(args[i-1], fileOptions) || path == "." || strings.HasPrefix(path, "./") || strings.HasPrefix(path, "../")
		if absolute, known := cmd.Abs(path); known && isPath && !strings.Contains(path, "://") && path[0] != '~' {
			args[i] = option + absolute
		}
	}
	return args
}

// PathsInHostArg returns the files that a word could name to the host's program, which runs in the root folder.
func PathsInHostArg(arg, home string) (paths []string) {
	_, value, _ := strings.Cut(arg, "=")
	for _, word := range []string{arg, value} {
		word = strings.TrimPrefix(strings.TrimSpace(word), "MEDIA:")
		if address, err := url.Parse(word); err == nil && address.Scheme == "file" {
			word = address.Path
		}
		if rest, ok := strings.CutPrefix(word, "~/"); ok {
			word = filepath.Join(home, rest)
		}
		if strings.Contains(word, "/") {
			paths = append(paths, "/"+word)
		}
	}
	return paths
}
