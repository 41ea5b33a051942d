package classify

import (
	"strings"
	"unicode/utf8"
)

// maxGap is how many words "_" may stand for. A Chinese or Japanese character counts as half a word.
const maxGap = 3

// longest returns the length of the longest phrase that text begins with, and the tags of all of that length.
func (x *lexicon) longest(text string) (length int, tags tag) {
	key := hashSeed
	for size := range min(keyLength, len(text)) {
		key = key.with(uint32(text[size]))
		for i := x.buckets[key.bucket()]; i != 0; i = x.phrases[i].next {
			p := &x.phrases[i]
			if p.key != key {
				continue
			}
			end, ending, ok := x.matchWord(text, 0, p.first)
			if ok {
				end, ok = x.matchSlots(text, end, p.slots)
			}
			switch {
			case !ok || end < length:
			case end > length:
				length, tags = end, p.tags|ending
			default:
				tags |= p.tags | ending
			}
		}
	}
	return length, tags
}

func (x *lexicon) matchSlots(text string, at int, slots string) (end int, ok bool) {
	if slots == "" {
		return at, true
	}
	slot, rest, _ := strings.Cut(slots, " ")
	next := at
	for next < len(text) && (text[next] == ' ' || text[next] == '-') {
		next++
	}
	if slot == "_" {
		return x.matchAfterGap(text, at, rest)
	}
	alternatives, optional := strings.CutSuffix(slot, "?")
	for word := range strings.SplitSeq(alternatives, "|") {
		if wordEnd, _, found := x.matchWord(text, next, word); found {
			if end, ok = x.matchSlots(text, wordEnd, rest); ok {
				return end, true
			}
		}
	}
	if optional {
		return x.matchSlots(text, at, rest)
	}
	return 0, false
}

func (x *lexicon) matchAfterGap(text string, at int, slots string) (end int, ok bool) {
	for halves := 0; halves <= 2*maxGap; halves++ {
		if end, ok = x.matchSlots(text, at, slots); ok {
			return end, true
		}
		at = len(text) - len(strings.TrimLeft(text[at:], " -"))
		switch r, size := utf8.DecodeRuneInString(text[at:]); {
		case isUnspaced(r):
			at += size
		case isWordRune(r):
			at, halves = wordEnd(text, at), halves+1
		default:
			return 0, false
		}
	}
	return 0, false
}

// matchWord matches one alternative: a whole word, a stem with any ending ("*") or with a listed one ("~").
func (x *lexicon) matchWord(text string, at int, word string) (end int, ending tag, ok bool) {
	stem, wildcard := word, word[len(word)-1]
	if wildcard == '*' || wildcard == '~' {
		stem = word[:len(word)-1]
	}
	if !strings.HasPrefix(text[at:], stem) {
		return 0, 0, false
	}
	end = at + len(stem)
	if last, _ := utf8.DecodeLastRuneInString(stem); !isWordRune(last) {
		return end, 0, true
	}
	whole := wordEnd(text, end)
	if wildcard == '~' {
		ending, ok = x.endings[text[end:whole]]
		return whole, ending, ok
	}
	return whole, 0, wildcard == '*' || whole == end || text[end:whole] == "'s"
}

// wordEnd returns the end of the word that goes on at i, which includes an apostrophe between letters.
func wordEnd(text string, i int) int {
	for i < len(text) {
		r, size := utf8.DecodeRuneInString(text[i:])
		if r == '\'' {
			r, _ = utf8.DecodeRuneInString(text[i+1:])
		}
		if !isWordRune(r) {
			break
		}
		i += size
	}
	return i
}

// tokenEnd returns the end of the word, or else of the one character, at i.
func tokenEnd(text string, i int) int {
	_, size := utf8.DecodeRuneInString(text[i:])
	return max(i+size, wordEnd(text, i))
}
