package sense

import (
	"strings"
	"unicode/utf8"
)

// InvisibleRun is a run of characters that show nothing and that no emoji or script accounts for.
type InvisibleRun struct {
	Line, Length int
	// Text is what it spells, if anything.
	Text string
	// Reorders marks a right-to-left override.
	Reorders bool
}

const (
	// A flag takes up to seven tag characters.
	minSpelled   = 8
	minZeroWidth = 16
	maxRuns      = 50
)

// InvisibleRuns returns the first runs of a text.
func InvisibleRuns(text string) (runs []InvisibleRun) {
	// Tags and variation selectors begin with the first prefix, zero-width and direction marks with the others.
	for _, prefix := range [...]string{"\xf3\xa0", "\xe2\x80", "\xe2\x81"} {
		for at, line, counted := 0, 1, 0; len(runs) < maxRuns; {
			next := strings.Index(text[at:], prefix)
			if next < 0 {
				break
			}
			start := at + next
			run, size := runAt(text[start:])
			at = start + max(size, len(prefix))
			if run.Reorders || (run.Text != "") == (prefix[0] == 0xf3) && (run.Text != "" || run.Length >= minZeroWidth) {
				line, counted = line+strings.Count(text[counted:start], "\n"), start
				run.Line = line
				runs = append(runs, run)
			}
		}
	}
	return runs
}

func runAt(text string) (run InvisibleRun, size int) {
	var spelled []byte
scan:
	for _, r := range text {
		switch {
		case 0xe0020 <= r && r <= 0xe007e:
			spelled = append(spelled, byte(r))
		case 0xe0100 <= r && r <= 0xe01ef: // a byte each, after the sixteen selectors of the basic plane
			spelled = append(spelled, byte(r-0xe0100+16))
		case r == 0x202e:
			run.Reorders = true
		case 0x200b <= r && r <= 0x200f, 0x2060 <= r && r <= 0x2064, r == 0xfeff, 0xfe00 <= r && r <= 0xfe0f, 0xe0000 <= r && r <= 0xe007f:
		default:
			break scan
		}
		run.Length, size = run.Length+1, size+utf8.RuneLen(r)
	}
	if len(spelled) >= minSpelled {
		run.Text = strings.ToValidUTF8(string(spelled), "?")
	}
	return run, size
}
