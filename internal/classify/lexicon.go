package classify

import (
	"slices"
	"strings"
)

// A lexicon is one part of a language's word list. words/README describes the format.
// It is a chained hash table over the list's own bytes, because filling a map would slow every hook's start.
type lexicon struct {
	buckets [bucketCount]uint16
	// phrases[0] is unused, and ends a chain.
	phrases []phrase
	endings map[string]tag
}

// A phrase is a first word, then slots that each allow some alternatives.
type phrase struct {
	first, slots string
	tags         tag
	key          hash
	next         uint16
}

const (
	// keyLength is how many bytes of its first word a phrase is found by: two Chinese characters, or three Russian.
	keyLength   = 6
	bucketCount = 4096
)

func (h hash) bucket() hash { return h % bucketCount }

func parseLexicon(data, tagNames string) *lexicon {
	size := strings.Count(data, ",") + strings.Count(data, "|") + strings.Count(data, "\n")
	x := &lexicon{phrases: make([]phrase, 1, size+1), endings: map[string]tag{"": 0}}
	names := strings.Fields(tagNames)
	var tags tag
	inEndings := false
	for line := range strings.Lines(data) {
		line = strings.TrimSpace(line)
		if line == "" || line[0] == '#' {
			continue
		}
		if line[0] == '[' {
			header := strings.Fields(strings.Trim(line, "[]"))
			tags, inEndings = tagsNamed(header, names), header[0] == "ending"
			continue
		}
		for pattern := range strings.SplitSeq(line, ", ") {
			if inEndings {
				x.endings[pattern] = tags
			} else {
				x.add(pattern, tags)
			}
		}
	}
	return x
}

func tagsNamed(header, names []string) (tags tag) {
	for _, word := range header {
		if i := slices.Index(names, word); i >= 0 {
			tags |= 1 << i
		}
	}
	return tags
}

func (x *lexicon) add(pattern string, tags tag) {
	firsts, slots, _ := strings.Cut(pattern, " ")
	for first := range strings.SplitSeq(firsts, "|") {
		stem := strings.TrimSuffix(strings.TrimSuffix(first, "*"), "~")
		key := hashSeed.withText(stem[:min(len(stem), keyLength)])
		x.phrases = append(x.phrases, phrase{first, slots, tags, key, x.buckets[key.bucket()]})
		x.buckets[key.bucket()] = uint16(len(x.phrases) - 1)
	}
}
