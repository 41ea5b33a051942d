package effect

import (
	"path"
	"slices"
	"strings"

	"cikada/internal/cik"
)

// matchWords matches the segments of a path, or the operands of a command, and returns what it captures.
//
// Each element of pattern is one of:
//
//	{name}   any one word, captured as the field "{name}"
//	{name:g} one word that fits the globs g, captured likewise
//	{name*}  all remaining words, captured likewise
//	**       any number of words
//	a|b*     one word that fits any of these globs, in any case
func matchWords(pattern, words []string) (fields, bool) {
	if len(pattern) == 0 {
		return nil, len(words) == 0
	}
	element := pattern[0]
	if element == "**" {
		for skip := range len(words) + 1 {
			if captured, ok := matchWords(pattern[1:], words[skip:]); ok {
				return captured, true
			}
		}
		return nil, false
	}
	if name, isRest := strings.CutSuffix(element, "*}"); isRest && !strings.Contains(name, ":") {
		var captured fields
		for _, word := range words {
			captured.add(name+"}", word)
		}
		return captured, true
	}
	name, globs := "", element
	if strings.HasPrefix(element, "{") {
		name, globs, _ = strings.Cut(strings.Trim(element, "{}"), ":")
	}
	if len(words) == 0 || globs != "" && !fits(globs, words[0]) {
		return nil, false
	}
	captured, ok := matchWords(pattern[1:], words[1:])
	if ok && name != "" {
		captured = slices.Insert(captured, 0, field{name: canonical("{" + name + "}"), value: words[0]})
	}
	return captured, ok
}

func fits(globs, word string) bool {
	// To path.Match a slash is special; within one word it is not.
	word = strings.ReplaceAll(cik.LowerAddress(word), "/", "_")
	for glob := range strings.SplitSeq(cik.LowerAddress(globs), "|") {
		if matched, _ := path.Match(glob, word); matched {
			return true
		}
	}
	return false
}

func segments(urlPath string) []string {
	return strings.FieldsFunc(urlPath, func(r rune) bool { return r == '/' })
}

// oneOf reports whether word is in list, which has spaces between its words.
func oneOf(word, list string) bool {
	for item := range strings.FieldsSeq(list) {
		if item == word {
			return true
		}
	}
	return false
}

// spellOut completes the long options that are cut short, as getopt allows, where they begin one of those listed.
func spellOut(words []string, options string) []string {
	words = slices.Clone(words)
	for i, word := range words {
		name, _, _ := strings.Cut(word, "=")
		if len(name) <= len("--") || !strings.HasPrefix(name, "--") || oneOf(name, options) {
			continue
		}
		for option := range strings.FieldsSeq(options) {
			if strings.HasPrefix(option, name) {
				words[i] = option + word[len(name):]
				break
			}
		}
	}
	return words
}

// spreadLists turns "--to a b" into "--to a --to b" for the options listed, which take all words up to the next option.
func spreadLists(words []string, options string) (spread []string) {
	option := ""
	for i, word := range words {
		if strings.HasPrefix(word, "-") {
			option = word
		} else if oneOf(option, options) && words[i-1] != option {
			spread = append(spread, option)
		}
		spread = append(spread, word)
	}
	return spread
}
