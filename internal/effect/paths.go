package effect

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"cikada/internal/shell"
)

// notePaths records the paths and programs that a command names, and returns the paths among its arguments.
func (c *call) notePaths(cmd shell.Command) []string {
	for _, redirect := range cmd.Redirects {
		if shell.Known(redirect.Path) && !isStream(redirect.Path) {
			c.addPath(redirect.Path)
		}
	}
	if len(cmd.Args) == 0 {
		return nil
	}
	for _, word := range programsRunBy(cmd) {
		if path, known := cmd.Abs(word); known && !slices.Contains(c.Programs, path) {
			if c.Programs = append(c.Programs, path); !isDescriptor(path) {
				c.addPath(path)
			}
		}
	}
	if cmd.Wraps {
		return nil
	}
	var named []string
	for _, arg := range cmd.Args[1:] {
		if len(c.Paths) >= maxPaths {
			break
		}
		if path, ok := pathIn(cmd, arg); ok && !isStream(path) {
			named = append(named, path)
			c.addPath(path)
		}
	}
	return named
}

func isStream(path string) bool {
	return oneOf(path, "/dev/null /dev/stdin /dev/stdout /dev/stderr /dev/tty") || isDescriptor(path) ||
		strings.HasPrefix(path, "/dev/tcp/") || strings.HasPrefix(path, "/dev/udp/")
}

// isDescriptor knows the names of a command's own open files. Here they would lead to Cikada's.
func isDescriptor(path string) bool {
	return oneOf(filepath.Dir(path), "/dev/fd /proc/self/fd /proc/thread-self/fd")
}

// pathIn finds the path in an argument such as "a/b", "--out=a/b", "-o/a/b", "file=@b" or "file:///a".
func pathIn(cmd shell.Command, arg string) (string, bool) {
	if len(arg) > 4096 || strings.Contains(arg, "\n") {
		return "", false
	}
	if path, known := cmd.Abs(arg); known && arg != "-" && exists(path) {
		return path, true
	}
	if name, value, assigns := strings.Cut(arg, "="); assigns && !strings.ContainsAny(name, "/ ") {
		arg = value
	} else if strings.HasPrefix(arg, "-") {
		if arg = arg[min(2, len(arg)):]; !strings.HasPrefix(arg, "/") && !strings.HasPrefix(arg, "@") {
			return "", false
		}
	}
	if path, isFile := fileURLPath(arg); isFile {
		return cmd.Abs(path)
	}
	arg, marked := strings.CutPrefix(arg, "@")
	path, known := cmd.Abs(arg)
	rooted := strings.HasPrefix(arg, "/") || strings.HasPrefix(arg, "./") || strings.HasPrefix(arg, "../")
	pathLike := !marked && strings.Contains(arg, "/") && !strings.ContainsAny(arg, " :{}|\\\"")
	return path, known && (rooted || pathLike || exists(path))
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func fileURLPath(address string) (string, bool) {
	if address = strings.TrimSpace(address); !strings.HasPrefix(strings.ToLower(address[:min(len(address), 5)]), "file:") {
		return "", false
	}
	u := parseURL(strings.ReplaceAll(address, `\`, "/"))
	return "/" + strings.TrimLeft(u.Path+unescape(u.Opaque), "/"), true
}

// programsRunBy returns the words of a command that name a program or a script by its path.
func programsRunBy(cmd shell.Command) []string {
	var words []string
	// A bare script name is what a launcher such as "uv run" was given.
	if strings.Contains(cmd.Args[0], "/") || oneOf(filepath.Ext(cmd.Args[0]), ".py .js .mjs .ts") {
		words = append(words, cmd.Args[0])
	}
	valued, inline, isInterpreter := interpreterOptions(cmd.Name())
	if !isInterpreter || cmd.Wraps {
		return words
	}
	args := shell.ParseLeadingArgs(cmd.Args[1:], valued+" "+inline)
	if oneOf(cmd.Name(), "deno bun") && len(args.Operands) > 0 && args.Operands[0] == "run" {
		args = shell.ParseLeadingArgs(args.Operands[1:], valued)
	}
	switch {
	case args.Has(strings.Fields(inline)...):
	case len(args.Operands) == 0 || args.Operands[0] == "-":
		words = append(words, shell.Sources(cmd.Stdin)...)
	case !oneOf(cmd.Name(), "deno bun") || filepath.Ext(args.Operands[0]) != "":
		words = append(words, args.Operands[0])
	}
	return words
}

const nodeInlineOptions = "-e -p --eval --print"

// interpreterOptions returns an interpreter's options that take a value, and those that replace the script.
func interpreterOptions(name string) (valued, inline string, ok bool) {
	if name == "." || name == "source" {
		return "", "", true
	}
	switch strings.TrimRight(name, "0123456789.") {
	case "sh", "bash", "dash", "zsh", "ksh", "ash", "fish":
		return "-o -O", "-c", true
	case "python", "pypy":
		return "-W -X", "-c -m", true
	case "node", "nodejs", "tsx", "ts-node", "deno", "bun":
		return "-r --require --import --loader --env-file", nodeInlineOptions, true
	case "ruby", "perl", "lua", "rscript", "osascript":
		return "-I -r", "-e -E", true
	case "php":
		return "-d -c", "-r", true
	}
	return "", "", false
}

// noteWrites keeps track of what the script itself does to files that it may send later.
func (c *call) noteWrites(cmd shell.Command, named []string, hadEffects bool) {
	onlyReads := hadEffects || oneOf(cmd.Name(), "cat curl wget ls head tail grep wc test [ echo printf jq stat file base64")
	for _, path := range named {
		if !onlyReads {
			c.rewrite(path, shell.DerivedFrom(path))
		}
	}
	if product, sources := packedBy(cmd); product != "-" && len(sources) > 0 {
		var content strings.Builder
		for _, source := range sources {
			path, _ := cmd.Abs(source)
			content.WriteString(shell.DerivedFrom(path))
		}
		if path, known := cmd.Abs(product); known {
			c.rewrite(path, content.String())
		}
	}
	for _, redirect := range cmd.Redirects {
		if !redirect.Write || isStream(redirect.Path) {
			continue
		}
		text := redirect.Text
		if redirect.Append {
			text = shell.ContentOf(redirect.Path) + text
		}
		if text = c.fill(text); cmd.Repeats || len(text) > maxFileBytes {
			text = shell.Unknown + text[:min(len(text), maxFileBytes)]
		}
		c.rewrite(redirect.Path, text)
	}
}

func (c *call) rewrite(path, text string) {
	c.written[path] = text
	delete(c.inFile, path)
}

// fill puts the content of files into the holes that stand for them, where it can be known.
func (c *call) fill(text string) string { return shell.Fill(text, c.content) }

// fillInput is fill for statements, whose files an approval must find unchanged.
func (c *call) fillInput(text string) string {
	c.Inputs = union(c.Inputs, c.sources(text))
	return c.fill(text)
}

// content returns what a file will hold when the command reads it, or a hole.
func (c *call) content(path string) string {
	unknown := shell.DerivedFrom(path)
	if c.fileReads++; c.fileReads > maxFileReads {
		return unknown
	}
	if text, found := c.written[path]; found {
		return text
	}
	// Only a regular file: opening a device or a pipe may block or have effects.
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > maxFileBytes || isDescriptor(path) {
		return unknown
	}
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return unknown
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, maxFileBytes))
	if err != nil {
		return unknown
	}
	return string(content)
}

// sources lists the files whose content goes into text, also by way of files that the script has written.
func (c *call) sources(text string) []string {
	files := shell.Sources(text)
	for _, file := range slices.Clone(files) {
		files = append(files, shell.Sources(c.written[file])...)
	}
	return union(files)
}

// fileArgument returns a hole for the content of the file that an argument names; "-" is the command's input.
func fileArgument(cmd shell.Command, name string) string {
	if name == "-" || name == "/dev/stdin" {
		return cmd.Stdin
	}
	if path, known := cmd.Abs(name); known {
		return shell.ContentOf(path)
	}
	text := shell.Unknown
	for _, path := range shell.Sources(name) {
		text += shell.DerivedFrom(path)
	}
	return text
}
