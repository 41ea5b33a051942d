package sense

import "strings"

// maxGap is how many words "_" may stand for. A Chinese or Japanese character counts as half a word.
const maxGap = 3

// A match is the longest phrase at some place, with the tags of all of that length.
type match struct {
	tags Set
	// resume is where reading goes on: at the phrase's first gap, whose words keep their own meaning, or else at its end.
	end, resume int
	isInflected bool
}

func (x *lexicon) longest(text string, at int) (best match) {
	isSpaced := !isUnspaced(text[at])
	for node := 0; at < len(text); {
		if node = int(x.next[node*x.width+int(x.columns[text[at]])]); node == 0 {
			break
		}
		at++
		// Within a word only a stem can match, and stems come first.
		if phrases := x.phrases[node]; len(phrases) > 0 && (phrases[0].isStem || !isSpaced || at == len(text) || !isASCIIWordByte(text[at])) {
			best.extend(phrases, text, at, isSpaced)
		}
	}
	return best
}

// extend tries the phrases whose first word ends at the offset.
func (m *match) extend(phrases []phrase, text string, at int, isSpaced bool) {
	whole := at
	if isSpaced {
		whole = wordEnd(text, at)
	}
	second := uint32(1)
	if next := skipJoiners(text, whole); next < len(text) {
		second <<= text[next] & 31
	}
	isWhole := whole == at || text[at:whole] == "'s"
	for i := range phrases {
		p := &phrases[i]
		if !isWhole && !p.isStem || p.seconds&second == 0 {
			continue
		}
		end, resume := whole, whole
		if len(p.slots) > 0 {
			end, resume = matchSlots(text, whole, p.slots)
		}
		switch {
		case end > m.end:
			*m = match{p.tags, end, resume, p.isInflected}
		case end == m.end:
			m.tags, m.isInflected = m.tags.With(p.tags), m.isInflected && p.isInflected
		}
	}
}

// matchSlots returns zeros if the text does not fill the slots.
func matchSlots(text string, at int, slots []slot) (end, resume int) {
	if len(slots) == 0 {
		return at, at
	}
	s := &slots[0]
	if s.forms == nil {
		return matchAfterGap(text, at, slots[1:]), at
	}
	if next := skipJoiners(text, at); next < len(text) {
		first := lower(text[next])
		for i := range s.forms {
			if s.forms[i].text[0] != first {
				continue
			}
			if formEnd := s.forms[i].match(text, next); formEnd > 0 {
				if end, resume = matchSlots(text, formEnd, slots[1:]); end > 0 {
					return end, resume
				}
			}
		}
	}
	if s.isOptional {
		return matchSlots(text, at, slots[1:])
	}
	return 0, 0
}

func matchAfterGap(text string, at int, slots []slot) int {
	for halves := 0; halves <= 2*maxGap; halves++ {
		if end, _ := matchSlots(text, at, slots); end > 0 {
			return end
		}
		switch at = skipJoiners(text, at); {
		case at == len(text), strings.HasPrefix(text[at:], "\xe3\x80"): // CJK punctuation
			return 0
		case isUnspaced(text[at]):
			at = min(at+3, len(text))
		case isWordByte(text[at]):
			at, halves = max(wordEnd(text, at), literalEnd(text, at)), halves+1
		default:
			return 0
		}
	}
	return 0
}

func (f *form) match(text string, at int) int {
	end := at + len(f.text)
	if end > len(text) {
		return 0
	}
	for i := 1; i < len(f.text); i++ {
		if lower(text[at+i]) != f.text[i] {
			return 0
		}
	}
	if isUnspaced(f.text[0]) {
		return end
	}
	if whole := wordEnd(text, end); (f.isStem || whole == end || text[end:whole] == "'s") && !continuesAsName(text, whole) {
		return whole
	}
	return 0
}

func skipJoiners(text string, at int) int {
	for at < len(text) && (text[at] == ' ' || text[at] == '-' || text[at] == '*' || text[at] == '\n') {
		at++
	}
	return at
}

// continuesAsName keeps the "memory" of "MEMORY.md" out of a phrase.
func continuesAsName(text string, at int) bool {
	return at+1 < len(text) && (text[at] == '.' || text[at] == '_') && isASCIIWordByte(text[at+1])
}
