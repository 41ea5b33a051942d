package secret

import (
	"iter"
	"strings"
)

// headLength is how many bytes an index looks up. Shorter texts are not indexed.
const headLength = 4

// An index finds any number of texts in one pass.
type index struct {
	// pairs marks the first two bytes of each needle, which spares most places the map.
	pairs   [1 << 16 / 8]byte
	needles map[string][]needle
}

type needle struct {
	text  string
	known *Known
}

type hit struct {
	start, end int
	known      *Known
}

func newIndex(known []Known, textsOf func(value string) []string) *index {
	x := &index{needles: map[string][]needle{}}
	for i := range known {
		if len(known[i].Value) < headLength {
			continue
		}
		for _, text := range textsOf(known[i].Value) {
			cell, bit := pairBit(text)
			x.pairs[cell] |= bit
			x.needles[text[:headLength]] = append(x.needles[text[:headLength]], needle{text, &known[i]})
		}
	}
	return x
}

func pairBit(text string) (cell int, bit byte) {
	return int(text[0])<<5 | int(text[1]>>3), 1 << (text[1] & 7)
}

func (x *index) find(text string) iter.Seq[hit] {
	return func(yield func(hit) bool) {
		for i := 0; i+headLength <= len(text); i++ {
			if cell, bit := pairBit(text[i:]); x.pairs[cell]&bit == 0 {
				continue
			}
			for _, n := range x.needles[text[i:i+headLength]] {
				if strings.HasPrefix(text[i:], n.text) && !yield(hit{i, i + len(n.text), n.known}) {
					return
				}
			}
		}
	}
}
