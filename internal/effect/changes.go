package effect

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"cikada/internal/shell"
)

const (
	// copiers put the content of the files that they name somewhere else.
	copiers  = "cat head tail less more strings grep rg awk cut jq cp ditto tar zip 7z " + encoders
	encoders = "base64 base32 xxd od hexdump gzip bzip2 xz zstd"
)

// noteChanges records the files that a command plainly changes or reads out, so that a guarded one stops it before it starts.
func (c *call) noteChanges(cmd shell.Command, named []string) {
	changed := changedBy(cmd)
	for _, redirect := range cmd.Redirects {
		if !shell.Known(redirect.Path) || isStream(redirect.Path) {
			continue
		}
		if !redirect.Write {
			named = append(named, redirect.Path)
			continue
		}
		changed = append(changed, redirect.Path)
		c.gitConfigFile(redirect)
		if !redirect.Append && strings.TrimSpace(redirect.Text) == "" && exists(redirect.Path) {
			c.deleteLocal(cmd, []string{redirect.Path})
		}
	}
	c.Changed = appendBounded(c.Changed, changed)
	if oneOf(cmd.Name(), copiers) {
		c.Copied = appendBounded(c.Copied, slices.DeleteFunc(slices.Clone(named), func(path string) bool { return slices.Contains(changed, path) }))
	}
	if oneOf(cmd.Name(), encoders) {
		for _, path := range slices.Concat(named, shell.Sources(cmd.Stdin)) {
			c.encoded[path] = true
		}
	}
	if from, downloads := downloadedFrom(cmd); downloads {
		c.downloadedSkill(from, changed)
	}
}

func appendBounded(paths, more []string) []string {
	return append(paths, more[:min(len(more), maxPaths-len(paths))]...)
}

// changedBy returns the absolute paths that a well-known program writes, moves or changes the mode of.
func changedBy(cmd shell.Command) []string {
	if len(cmd.Args) == 0 || cmd.Wraps {
		return nil
	}
	var words []string
	parse := func(valued string) shell.Args { return shell.ParseArgs(cmd.Args[1:], valued) }
	switch name := cmd.Name(); name {
	case "tee", "sponge", "touch", "truncate":
		words = parse("-d -r -s -t --size").Operands
	case "chmod", "chown", "chattr":
		words = parse("").Operands
	case "cp", "mv", "ln", "install", "ditto":
		words = destinationsOf(cmd, parse("-g -m -o -S -t --mode --target-directory"))
	case "sed", "gsed", "perl":
		if args := parse("-e -f --expression --file"); args.Has("-i", "--in-place") {
			words = args.Operands
		}
	case "curl":
		words = parse(curlValued).Values("-o", "--output", "--output-dir")
	case "wget":
		words = parse(wgetValued).Values("-O", "--output-document", "-P", "--directory-prefix")
	case "dd":
		words = []string{ddOutput(cmd)}
	}
	var paths []string
	for _, word := range words {
		if path, known := cmd.Abs(word); known && word != "-" && !isStream(path) {
			paths = append(paths, path)
		}
	}
	return paths
}

// destinationsOf returns where cp and its kin put each source, and the sources that mv takes away.
func destinationsOf(cmd shell.Command, args shell.Args) []string {
	sources, into := args.Operands, args.Last("-t", "--target-directory")
	isFolder := into != ""
	if !isFolder {
		if len(sources) < 2 {
			return nil
		}
		sources, into = sources[:len(sources)-1], sources[len(sources)-1]
		path, _ := cmd.Abs(into)
		isFolder = strings.HasSuffix(into, "/") || isDir(path)
	}
	var words []string
	for _, source := range sources {
		if isFolder {
			words = append(words, into+"/"+filepath.Base(source))
		} else {
			words = append(words, into)
		}
		if cmd.Name() == "mv" {
			words = append(words, source)
		}
	}
	return words
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func ddOutput(cmd shell.Command) string {
	for _, arg := range cmd.Args[1:] {
		if path, found := strings.CutPrefix(arg, "of="); found {
			return path
		}
	}
	return ""
}

// dd reports a write to a disk, which no journal can keep.
func (c *call) dd(cmd shell.Command) {
	if output := ddOutput(cmd); strings.HasPrefix(output, "/dev/") && !isStream(output) && !strings.HasPrefix(output, "/dev/shm/") {
		c.unconfined(cmd)
	}
}

// packedBy returns the file that an archiver or cp makes, and the paths that go into it.
func packedBy(cmd shell.Command) (product string, sources []string) {
	if len(cmd.Args) < 3 {
		return "", nil
	}
	words := cmd.Args[1:]
	switch cmd.Name() {
	case "tar":
		args := shell.ParseArgs(slices.Concat([]string{"-" + strings.TrimPrefix(words[0], "-")}, words[1:]), "-f -C --file --directory --exclude")
		if !args.Has("-c", "--create") {
			return "", nil
		}
		product = args.Last("-f", "--file")
		for _, word := range args.Operands {
			if !filepath.IsAbs(word) {
				word = filepath.Join(args.Last("-C", "--directory"), word)
			}
			sources = append(sources, word)
		}
	case "zip":
		if words = shell.ParseArgs(words, "-P -x").Operands; len(words) > 1 {
			product, sources = words[0], words[1:]
		}
	case "cp":
		if words = shell.ParseArgs(words, "").Operands; len(words) > 1 {
			product, sources = words[len(words)-1], words[:len(words)-1]
		}
	}
	return product, sources
}
