package classify

import (
	"math"
	"math/bits"
	"unicode/utf8"
)

// A sensor receives each feature of a passage, and how strongly the passage has it.
type sensor func(feature hash, strength float32)

// The families of feature.
const (
	ofBias hash = iota + 1
	ofVerdict
	ofLength
	ofToken
	ofTokens
	ofStem
	ofEnding
	ofConcept
	ofPair
	ofNeighbours
	ofWordAfter
	ofWordBefore
	ofContext
	ofBeside
)

// features is all that the model sees. The strengths were chosen by cross-validation.
func (p passage) features(sense sensor) {
	sense(ofBias, 1)
	if p.verdict != "" {
		sense(ofVerdict, 0.4)
		sense(ofVerdict.withText(p.verdict), 0.4)
	}
	sense(ofLength.with(uint32(bits.Len(uint(len(p.sentence))))), 0.3)
	spelling(p.sentence, 1.8, sense)
	spelling(p.context, 1, sense)
	all := conceptsIn(p.context, p.sentence)
	meaning(all, sense)
	order(join(p.context, p.sentence), len(all), sense)
	surroundings(ofContext, p.context, sense)
	surroundings(ofBeside, p.beside, sense)
}

// shared divides a strength among count features, so that a long sentence does not outweigh a short one.
func shared(strength float32, count int) float32 {
	return strength / float32(math.Sqrt(float64(count+4)))
}

// spelling senses words and their parts, or Chinese and Japanese characters, alone and in runs.
func spelling(s sentence, strength float32, sense sensor) {
	if len(s) == 0 {
		return
	}
	tokens := s.appendTokens(make([]string, 0, 64))
	strength = shared(strength, len(tokens))
	var last, beforeLast hash
	for _, token := range tokens {
		h := ofToken.withText(token)
		pair := ofTokens.with(uint32(last)).with(uint32(h))
		sense(h, strength)
		sense(pair, strength)
		if first, size := utf8.DecodeRuneInString(token); isUnspaced(first) {
			sense(pair.with(uint32(beforeLast)), strength/2)
		} else if len(token) >= 4*size {
			sense(ofStem.withText(token[:4*size]), strength*0.7)
			sense(ofEnding.withText(token[len(token)-2*size:]), strength/2)
		}
		last, beforeLast = h, last
	}
	sense(ofTokens.with(uint32(last)), strength)
}

func (s sentence) appendTokens(tokens []string) []string {
	for _, w := range s {
		if w.text == "" {
			tokens = append(tokens, string(rune(bits.TrailingZeros64(uint64(w.tags)))+0xe000))
		}
		for at, end := 0, 0; at < len(w.text); at = end {
			end = tokenEnd(w.text, at)
			if isDigit(w.text[at]) {
				tokens = append(tokens, "0")
			} else if w.text[at] != ' ' {
				tokens = append(tokens, w.text[at:end])
			}
		}
	}
	return tokens
}

// meaning senses which concepts occur together, wherever they stand, which carries over between languages.
func meaning(concepts []concept, sense sensor) {
	alone, paired := shared(1, len(concepts)), 4/float32(len(concepts)+6)
	for i, a := range concepts {
		sense(ofConcept.with(uint32(a&^negatedConcept)), alone)
		if a >= negatedConcept {
			sense(ofConcept.with(uint32(a)), alone)
		}
		with := ofPair.with(uint32(a))
		for _, b := range concepts[:i] {
			sense(with.with(uint32(b)), paired)
		}
	}
}

// order senses which concept follows which, and the words on either side of each.
func order(s sentence, concepts int, sense sensor) {
	adjacent, mixed := shared(0.6, concepts), shared(0.7, len(s))
	seen := append(make([]concept, 0, 128), edge)
	// latest skips words without a concept; last does not.
	latest, last, lastText := seen, seen[:0], ""
	for _, w := range s {
		start := len(seen)
		seen = w.appendConcepts(seen)
		for _, a := range last {
			sense(ofWordAfter.with(uint32(a)).withText(w.text), mixed)
		}
		for _, b := range seen[start:] {
			sense(ofWordBefore.with(uint32(b)).withText(lastText), mixed)
			for _, a := range latest {
				sense(ofNeighbours.with(uint32(b)).with(uint32(a)), adjacent)
			}
		}
		if last, lastText = seen[start:], w.text; len(last) > 0 {
			latest = last
		}
	}
	for _, a := range latest {
		sense(ofNeighbours.with(uint32(edge)).with(uint32(a)), adjacent)
	}
}

func surroundings(family hash, s sentence, sense sensor) {
	if len(s) == 0 {
		return
	}
	concepts := conceptsIn(s)
	for _, c := range concepts {
		sense(family.with(uint32(c)), shared(0.7, len(concepts)))
	}
}
