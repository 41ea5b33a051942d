package shell

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

func (w *walker) xargs(c Command) string {
	parsed := ParseLeadingArgs(c.Args[1:],
		"-a -d -E -I -J -L -n -P -s --arg-file --delimiter --max-args --max-lines --max-procs --max-chars")
	command := parsed.Operands
	if len(command) == 0 {
		command = []string{"echo"}
	}
	input := c.Stdin
	// Quoting and other separators change how the input splits.
	if input == "" || strings.ContainsAny(input, `'"\`) ||
		parsed.Has("-0", "-a", "-d", "-E", "-L", "-s", "--null", "--arg-file", "--delimiter", "--max-lines") {
		input = blur(input)
	}
	start := func(args []string) string { return w.apart(func() string { return w.run(args, "") }) }
	if parsed.Has("-I", "-J", "-i", "--replace") {
		placeholder := cmp.Or(parsed.Last("-I", "-J", "--replace"), "{}")
		lines := strings.FieldsFunc(input, func(r rune) bool { return r == '\n' })
		return w.each(lines, func(line string) string { return start(w.replaceIn(command, placeholder, line)) })
	}
	words := strings.Fields(input)
	size, err := strconv.Atoi(parsed.Last("-n", "--max-args"))
	if err != nil || size < 1 {
		size = max(len(words), 1)
	}
	var batches []string
	for batch := range slices.Chunk(words, size) {
		batches = append(batches, strings.Join(batch, " "))
	}
	return w.each(batches, func(batch string) string { return start(slices.Concat(command, strings.Fields(batch))) })
}

// parallel follows GNU parallel, which hands each job to a shell.
func (w *walker) parallel(c Command) string {
	parsed := ParseLeadingArgs(c.Args[1:], "-a -d -I -j -n -N -P --arg-file --colsep --delay --jobs --joblog --timeout")
	command, items := parsed.Operands, strings.FieldsFunc(cmp.Or(c.Stdin, Unknown), func(r rune) bool { return r == '\n' })
	if at := slices.IndexFunc(command, func(word string) bool { return strings.HasPrefix(word, ":::") }); at >= 0 {
		command, items = command[:at], command[at+1:]
		if parsed.Operands[at] != ":::" || slices.Contains(items, ":::") {
			items = []string{Unknown}
		}
	}
	template, placeholder := strings.Join(command, " "), cmp.Or(parsed.Last("-I"), "{}")
	if !strings.Contains(template, placeholder) {
		template += " " + placeholder
	}
	return w.each(items, func(item string) string {
		if len(command) > 0 {
			item = strings.Join(w.replaceIn([]string{template}, placeholder, Quote(item)), "")
		}
		return w.newShell(item, nil, "")
	})
}

// findActions follows the commands that find runs for each match.
func (w *walker) findActions(c Command) {
	args := c.Args
	for {
		start := slices.IndexFunc(args, func(arg string) bool {
			return arg == "-exec" || arg == "-execdir" || arg == "-ok" || arg == "-okdir"
		})
		if start < 0 {
			return
		}
		inMatchedDir := strings.HasSuffix(args[start], "dir")
		args = args[start+1:]
		end := 0
		for end < len(args) && args[end] != ";" && (args[end] != "+" || end == 0 || args[end-1] != "{}") {
			end++
		}
		action := w.replaceIn(args[:end], "{}", Unknown)
		args = args[end:]
		w.apart(func() string {
			if inMatchedDir {
				w.scope.dir = Unknown
			}
			return w.repeatedly(func() string { return w.run(action, "") })
		})
	}
}

func (w *walker) replaceIn(words []string, placeholder, value string) []string {
	replaced := make([]string, len(words))
	for i, word := range words {
		if w.textBytes += len(word) + strings.Count(word, placeholder)*len(value); w.textBytes > maxTextBytes {
			w.fail(ErrTooComplex)
			return nil
		}
		replaced[i] = strings.ReplaceAll(word, placeholder, value)
	}
	return replaced
}
