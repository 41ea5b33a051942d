package secret

import (
	"cmp"
	"strings"
)

// A value's label may stand above it: in a table's head, a heading, or a line that ends in a colon.

// FindUnder is [Find] for one entry of a file, given the texts that it is read with, outermost first.
func FindUnder(context []string, text string) []Match {
	if len(context) == 0 {
		return Find(text)
	}
	return merge(Find(text), findUnder(context[len(context)-1], text, 0))
}

// RedactUnder is [Redact] for one entry of a file.
func RedactUnder(context []string, text string) (string, []Match) {
	return (*Set)(nil).RedactUnder(context, text)
}

// findBelowLabels follows the labels through a whole file.
func findBelowLabels(text string) (found []Match) {
	var heading, leadIn, head, previous string
	at := 0
	for line := range strings.Lines(text) {
		bare := strings.TrimSpace(line)
		if !strings.Contains(bare, "|") {
			head = ""
		}
		switch {
		case strings.HasPrefix(bare, "#") && strings.HasPrefix(strings.TrimLeft(bare, "#"), " "):
			heading, leadIn = bare, ""
		case strings.Contains(bare, "|") && strings.Trim(bare, "|-: ") == "":
			head = previous
		case strings.HasSuffix(strings.TrimRight(bare, "*"), ":"):
			leadIn = bare
		default:
			if label := cmp.Or(head, leadIn, heading); label != "" {
				found = append(found, findUnder(label, line, at)...)
			}
			if bare != "" && !strings.ContainsAny(line[:1], " \t-*+") {
				leadIn = ""
			}
		}
		previous, at = bare, at+len(line)
	}
	return found
}

// findUnder reads a line that begins at an offset.
func findUnder(label, line string, at int) (found []Match) {
	if !strings.Contains(label, "|") {
		item := strings.TrimLeft(line, " \t-*+")
		// Under "Passwords", each is named after its service. Under "Passport", other details are listed so.
		_, value, isNamed := strings.Cut(item, ": ")
		if !isNamed {
			value = item
		}
		if m, ok := valueOf(label, value, at+len(line)-len(value)); ok && (!isNamed || m.Label == passwordLabel && has(value, isLetter) && !strings.Contains(strings.TrimSpace(value), " ")) {
			return []Match{m}
		}
		return nil
	}
	labels := strings.Split(strings.TrimPrefix(label, "|"), "|")
	row := strings.TrimPrefix(strings.TrimLeft(line, " \t"), "|")
	at += len(line) - len(row)
	for i, cell := range strings.Split(row, "|") {
		if i < len(labels) {
			if m, ok := valueOf(labels[i], cell, at); ok {
				found = append(found, m)
			}
		}
		at += len(cell) + 1
	}
	return found
}

// valueOf finds a secret that is all of a cell. It must have a digit, since remarks stand in such places too.
func valueOf(label, cell string, at int) (Match, bool) {
	const padding, longest = " \t\r\n`*", 64
	value := strings.Trim(cell, padding)
	if len(value) > longest || len(label) > 2*longest || !has(value, isDigit) {
		return Match{}, false
	}
	at += len(cell) - len(strings.TrimLeft(cell, padding))
	told := strings.Trim(label, " \t#*-:") + ": "
	for _, m := range findLabelled(told + value) {
		if m.Start == len(told) && m.End >= len(told)+len(strings.TrimRight(value, ".,;")) {
			m.Start, m.End = at, at+m.End-len(told)
			return m, true
		}
	}
	return Match{}, false
}
