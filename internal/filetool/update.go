package filetool

import (
	"cmp"
	"slices"
	"strings"
)

// update applies hunks, which are all matched against the original.
func update(old []byte, hunks []hunk) ([]byte, error) {
	if old == nil {
		return nil, ErrNoMatch
	}
	text := strings.TrimPrefix(string(old), byteOrderMark)
	lines, usual := splitLines(text), "\n"
	if len(lines) > 0 {
		usual = cmp.Or(lines[0].ending, usual)
	}
	var changes []change
	from := 0
	for _, h := range hunks {
		located, next, err := h.locate(lines, from)
		if err != nil {
			return nil, err
		}
		changes, from = append(changes, located...), next
	}
	var updated []line
	done := 0
	for _, c := range changes {
		updated, done = append(append(updated, lines[done:c.at]...), c.lines(lines, usual)...), c.at+c.count
	}
	updated = append(updated, lines[done:]...)
	// Lines that are only appended leave a file without a final newline as it was.
	if last := hunks[len(hunks)-1]; len(last.without('+')) == 0 && from == len(lines) && from > 0 && lines[from-1].ending == "" {
		updated[len(updated)-1].ending = ""
	}
	result := append([]byte{}, old[:len(old)-len(text)]...)
	for i, l := range updated {
		if i < len(updated)-1 {
			l.ending = cmp.Or(l.ending, usual)
		}
		result = append(append(result, l.text...), l.ending...)
	}
	if withFinalLF(string(result)) == withFinalLF(string(old)) {
		return old, nil // the host does not write what differs only in line endings
	}
	return result, nil
}

func withFinalLF(text string) string {
	if text == "" {
		return ""
	}
	return strings.TrimSuffix(toLF(text), "\n") + "\n"
}

// lines gives new lines the endings of those that they replace, or else of a neighbour.
func (c change) lines(original []line, usual string) (added []line) {
	nearby := usual
	if len(original) > 0 {
		at := min(c.at, len(original)-1)
		before := original[(c.at+len(original)-1)%len(original)]
		nearby = cmp.Or(original[at].ending, before.ending, usual)
	}
	replaced := original[c.at : c.at+c.count]
	for i, text := range c.texts {
		ending := nearby
		switch {
		case i == len(c.texts)-1 && c.count > 0:
			ending = replaced[c.count-1].ending
		case i < c.count-1:
			ending = replaced[i].ending
		}
		added = append(added, line{text, ending})
	}
	return added
}

// hunkBetween returns the body of one hunk that spans the whole file, so that it matches only once.
func hunkBetween(old, content []byte) (body []string) {
	before := splitLines(strings.TrimPrefix(string(old), byteOrderMark))
	after := splitLines(strings.TrimPrefix(string(content), byteOrderMark))
	head, tail, shorter := 0, 0, min(len(before), len(after))
	for head < shorter && before[head] == after[head] {
		head++
	}
	for head+tail < shorter && before[len(before)-1-tail] == after[len(after)-1-tail] {
		tail++
	}
	return slices.Concat(signed(" ", before[:head]), signed("-", before[head:len(before)-tail]),
		signed("+", after[head:len(after)-tail]), signed(" ", before[len(before)-tail:]))
}

func signed(sign string, lines []line) (body []string) {
	for _, l := range lines {
		body = append(body, sign+l.text)
	}
	return body
}
