package filetool

import (
	"cmp"
	"errors"
	"strings"
)

// hunk is one change of an update.
type hunk struct {
	// heading is a line of the file that comes before the change.
	heading string
	// body has each line after its sign: a space, a plus or a minus.
	body  []string
	atEnd bool
}

// readHunks returns an update's hunks and the lines after them. Within a hunk an indented
// marker is a line of the file like any other.
func readHunks(lines []string) (hunks []hunk, rest []string, err error) {
	for len(lines) > 0 && !strings.HasPrefix(lines[0], "***") {
		if trim(lines[0]) == "" {
			lines = lines[1:]
			continue
		}
		var h hunk
		if heading, found := strings.CutPrefix(lines[0], "@@ "); found || lines[0] == "@@" {
			if lines = lines[1:]; found {
				h.heading = heading
			}
		} else if len(hunks) > 0 {
			return nil, nil, errHunk
		}
		for ; len(lines) > 0 && (lines[0] == "" || strings.ContainsAny(lines[0][:1], " +-")); lines = lines[1:] {
			h.body = append(h.body, cmp.Or(lines[0], " "))
		}
		if h.atEnd = len(lines) > 0 && lines[0] == endOfFile; h.atEnd {
			lines = lines[1:]
		}
		if len(h.body) == 0 {
			return nil, nil, errHunk
		}
		hunks = append(hunks, h)
	}
	if len(hunks) == 0 {
		return nil, nil, errHunk
	}
	return hunks, lines, nil
}

var errHunk = errors.New("an update needs hunks that start with @@, whose lines start with a space, + or -")

// without returns the hunk's lines but those with one sign.
func (h hunk) without(sign byte) (texts []string) {
	for _, signed := range h.body {
		if signed[0] != sign {
			texts = append(texts, signed[1:])
		}
	}
	return texts
}

// change replaces some lines of the original.
type change struct {
	at, count int
	texts     []string
}

// locate finds a hunk from a line on, and returns its changes and where the next may begin.
func (h hunk) locate(lines []line, from int) (changes []change, next int, err error) {
	if h.heading != "" {
		if from, err = find(lines, []string{h.heading}, from, false); err != nil {
			return nil, 0, ErrNoMatch
		}
		from++
	}
	wanted, added := h.without('+'), h.without('-')
	if len(wanted) == 0 {
		if h.heading == "" || h.atEnd {
			from = len(lines)
		}
		return []change{{at: from, texts: added}}, from, nil
	}
	at, err := find(lines, wanted, from, h.atEnd)
	if errors.Is(err, errMissing) && wanted[len(wanted)-1] == "" {
		// Models leave a blank line before the next marker.
		if wanted = wanted[:len(wanted)-1]; len(added) > 0 && added[len(added)-1] == "" {
			added = added[:len(added)-1]
		}
		at, err = find(lines, wanted, from, h.atEnd)
	}
	if err != nil {
		return nil, 0, ErrNoMatch
	}
	// Unchanged lines stay as the file has them, however loosely they matched.
	oldDone, newDone, oldAt, newAt := 0, 0, 0, 0
	for _, signed := range h.body {
		if signed[0] == ' ' && oldAt < len(wanted) && newAt < len(added) {
			changes = append(changes, change{at + oldDone, oldAt - oldDone, added[newDone:newAt]})
			oldDone, newDone = oldAt+1, newAt+1
		}
		if signed[0] != '+' {
			oldAt++
		}
		if signed[0] != '-' {
			newAt++
		}
	}
	return append(changes, change{at + oldDone, len(wanted) - oldDone, added[newDone:]}), at + len(wanted), nil
}

var errMissing = errors.New("the lines are not in the file")

// find tries ever looser comparisons. The first that matches at all must match once.
func find(lines []line, wanted []string, from int, atEnd bool) (int, error) {
	if len(wanted) == 0 {
		return from, nil
	}
	if atEnd {
		from = max(from, len(lines)-len(wanted))
	}
	for _, loosen := range []func(string) string{
		func(text string) string { return text },
		func(text string) string { return strings.TrimRightFunc(text, isBlank) },
		trim,
		func(text string) string { return strings.Map(plainPunctuation, trim(text)) },
	} {
		switch found := occurrences(lines[min(from, len(lines)):], wanted, loosen); len(found) {
		case 0:
		case 1:
			return from + found[0], nil
		default:
			return 0, ErrNoMatch
		}
	}
	return 0, errMissing
}

// occurrences returns the first two places where some lines stand. It reads each line once (Knuth, Morris and Pratt),
// however alike they are.
func occurrences(lines []line, wanted []string, loosen func(string) string) (found []int) {
	pattern, fallback := make([]string, len(wanted)), make([]int, len(wanted)+1)
	advance := func(matched int, text string) int {
		for matched > 0 && (matched == len(pattern) || pattern[matched] != text) {
			matched = fallback[matched]
		}
		if pattern[matched] == text {
			matched++
		}
		return matched
	}
	for i, text := range wanted {
		if pattern[i] = loosen(text); i > 0 {
			fallback[i+1] = advance(fallback[i], pattern[i])
		}
	}
	for at, matched := 0, 0; at < len(lines) && len(found) < 2; at++ {
		if matched = advance(matched, loosen(lines[at].text)); matched == len(pattern) {
			found = append(found, at+1-matched)
		}
	}
	return found
}

func plainPunctuation(r rune) rune {
	switch {
	case r >= '\u2010' && r <= '\u2015' || r == '\u2212':
		return '-'
	case r >= '\u2018' && r <= '\u201B':
		return '\''
	case r >= '\u201C' && r <= '\u201F':
		return '"'
	case r >= '\u2002' && r <= '\u200A' || strings.ContainsRune("\u00A0\u202F\u205F\u3000", r):
		return ' '
	}
	return r
}
