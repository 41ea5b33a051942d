package classify

import (
	"math/bits"
	"slices"
	"strings"
	"sync"
)

// A concept is a tag or a hint, negated or not. A tag and a hint of one name are one concept.
type concept uint8

const (
	firstHint      = 64
	negatedConcept = 128
	// edge stands before a sentence's first word and after its last.
	edge concept = 255
)

var conceptOfBit = sync.OnceValue(func() (concepts [negatedConcept]concept) {
	for i := range concepts {
		concepts[i] = concept(i)
	}
	tags := strings.Fields(tagNames)
	for i, name := range strings.Fields(hintNames) {
		if same := slices.Index(tags, name); same >= 0 {
			concepts[firstHint+i] = concept(same)
		}
	}
	return concepts
})

func (w word) appendConcepts(list []concept) []concept {
	const meaningless = negated | freeOrder | nounlike | other | seam
	concepts, start := conceptOfBit(), len(list)
	var sign concept
	if w.is(negated) {
		sign = negatedConcept
	}
	for half, set := range [...]uint64{uint64(w.tags &^ meaningless), uint64(w.hints)} {
		for ; set != 0; set &= set - 1 {
			if c := concepts[firstHint*half+bits.TrailingZeros64(set)] | sign; !slices.Contains(list[start:], c) {
				list = append(list, c)
			}
		}
	}
	return list
}

// conceptsIn returns each concept of the sentences once, in order.
func conceptsIn(sentences ...sentence) []concept {
	list := make([]concept, 0, 64)
	for _, s := range sentences {
		for _, w := range s {
			list = w.appendConcepts(list)
		}
	}
	slices.Sort(list)
	return slices.Compact(list)
}
