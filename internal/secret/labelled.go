package secret

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Only these may stand between a label and its number, so that "passport application 12345678" stays.
const (
	linkWords = " number no nr num n nº card code s is was reads now still new changed to nummer ist lautet war número numero es era é" +
		" номер номером это серия серии рф "
	// ownerWords begin a few free words, as in "passport number for Anna" or "conta no Itaú".
	ownerWords    = " for of at with on from für von vom bei der des de del en para do da na от для в у к "
	unspacedLinks = "号码 號碼 番号 カード 普通 当座 号 號 码 是 为 為 は が の 证 証 卡"
	maxGap        = 96
)

func (k *kind) numberAfter(text string, i int) (Match, bool) {
	free := 0
	// A number that is glued to its label, as in "inn1234567890", is part of a name.
	if i < len(text) && isLower(text[i-1]) && isDigit(text[i]) {
		return Match{}, false
	}
	for stop := min(len(text), i+maxGap); i < stop; {
		c, size := narrow(text, i)
		if isAlnum(c) {
			if m, ok := k.numberAt(text, i); ok || isDigit(c) {
				return m, ok
			}
		}
		end := wordEnd(text[:stop], i)
		if end == i {
			if end = gapEnd(text, i, c, size); end < 0 {
				break
			}
			i = end
			continue
		}
		word := strings.ToLower(text[i:end])
		first, _ := utf8.DecodeRuneInString(text[i:])
		switch {
		case isUnspaced(first):
			if cutAll(word, unspacedLinks) != "" {
				return Match{}, false
			}
		case listed(linkWords, word):
		case listed(ownerWords, word):
			free = 3
		case topicOfWord(word) >= aboutID, listed(" application appointment balance limit fee case flight офис ", word):
			return Match{}, false
		case free > 0:
			free--
		case !unicode.IsUpper(first) || first < utf8.RuneSelf: // Russian names an owner without a preposition
			return Match{}, false
		}
		i = end
	}
	return Match{}, false
}

// gapEnd returns the end of the punctuation or short remark at i, or -1 if it parts a label from what follows.
func gapEnd(text string, i int, c byte, size int) int {
	switch {
	case c == '(':
		remark := text[i:min(len(text), i+32)]
		if at := strings.IndexAny(remark, ")）"); at > 0 && len(strings.TrimLeft(remark[:at], "(0123456789- ")) > 1 && !has(remark[size:size+1], isDigit) {
			return i + at
		}
	case c == ':':
		return skip(text, i+size, isSpace)
	case c == '.':
		before := strings.ToLower(text[skipBack(text, i, 8, isLetter):i])
		if !listed(" no nr n num acct idnr ", before) {
			return -1
		}
	case strings.HasPrefix(text[i:], markerPrefix):
		return -1
	case c == 0 && !strings.ContainsAny(text[i:i+size], "№°—“«「’"), c != 0 && strings.IndexByte(" \t=#-_*`'\"\\|)[>", c) < 0:
		return -1
	}
	return i + size
}

// cutAll takes a list's words off the front of text for as long as it can.
func cutAll(text, list string) string {
	for word := range strings.FieldsSeq(list) {
		if rest, ok := strings.CutPrefix(text, word); ok {
			return cutAll(rest, list)
		}
	}
	return text
}

func (k *kind) numberAt(text string, i int) (Match, bool) {
	numbers := numbersAt(text, i)
	for at, n := range numbers {
		// Of "123456789 OK" only the digits are the number, and of "1234 5678 9012" no part is a PIN.
		endsInWord := at+1 < len(numbers) && len(n.chars)-len(numbers[at+1].chars) > 1 && all(n.chars[len(numbers[at+1].chars):], isUpper)
		if endsInWord && isDateOrAmount(text, numbers[at+1]) {
			break
		}
		if !endsInWord && k.accepts(text, n) && (at == 0 || k.max > 6 || !strings.HasPrefix(numbers[0].layout, "4_4")) {
			return Match{Start: n.start, End: n.end, Label: k.label}, true
		}
	}
	// A Russian passport or licence has a series and a number: "45 10 № 123456".
	if len(numbers) > 0 && len(numbers[0].chars) == 4 && k.min > 4 && k.letters > 0 {
		series := numbers[0]
		rest := strings.TrimLeft(text[series.end:], ", ")
		if after := strings.TrimLeft(cutAll(rest, "№ номер"), ": "); after != rest && skip(after, 0, isDigit) == 6 {
			return Match{Start: series.start, End: len(text) - len(after) + 6, Label: k.label}, true
		}
	}
	return Match{}, false
}

// numberBefore reads "123456789 (routing)" and "X1234567 is her passport number".
func (k *kind) numberBefore(text string, label int) (Match, bool) {
	for _, link := range [...]string{" (", " is my ", " is her ", " is his ", " is their ", " is our ", " is the "} {
		before, ok := strings.CutSuffix(text[:label], link)
		if !ok || k.max <= 6 && k.label != "sort code" {
			continue
		}
		for i := skipBack(before, len(before), 2*maxNumber, func(c byte) bool { return isDotted(c) || c == ' ' }); i < len(before); i++ {
			if i > 0 && isDotted(text[i-1]) {
				continue
			}
			if m, ok := k.numberAt(before, i); ok && m.End == len(before) {
				n := number{start: m.Start, end: m.End}
				return m, standsAlone(text, n) && topicOf(before, n) < aboutID
			}
		}
	}
	return Match{}, false
}
