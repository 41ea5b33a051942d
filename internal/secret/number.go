package secret

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// A number is letters and digits as people write them, in one piece or in groups.
type number struct {
	start, end int
	// chars are in upper-case ASCII, without the separators.
	chars string
	// layout gives the lengths of the groups, with "_" for a space: "3-3-3_2". It is empty for one piece.
	layout string
}

const maxNumber = 34

// numbersAt returns the ways to read a number from start, longest first: it may end at any space.
func numbersAt(text string, start int) []number {
	var found []number
	var chars, layout []byte
	for i := start; ; {
		before := len(chars)
		for c, size := narrow(text, i); isAlnum(c) && len(chars) <= maxNumber; c, size = narrow(text, i) {
			chars, i = append(chars, c), i+size
		}
		// A short word in capitals can be part of a number, as in "AB 12 34 56 C".
		group := string(chars[before:])
		if len(chars) > maxNumber || !has(group, isDigit) && (len(group) > 4 || has(group, isLower)) || group == "" {
			break
		}
		layout = strconv.AppendInt(layout, int64(len(group)), 10)
		separator, size := narrow(text, i)
		next, _ := narrow(text, i+size)
		isJoined := strings.IndexByte("-./_@", separator) >= 0 && isAlnum(next)
		if !isJoined || separator == '/' && len(chars) >= 15 { // a card's expiry may follow a slash
			n := number{start: start, end: i, chars: strings.ToUpper(string(chars))}
			if before > 0 {
				n.layout = string(layout)
			}
			found = append(found, n)
		}
		if separator == ' ' {
			separator = '_'
		} else if !isJoined || separator == '_' || separator == '@' {
			break
		}
		layout, i = append(layout, separator), i+size
	}
	slices.Reverse(found)
	return found
}

// narrow returns the ASCII character at i or the one that it is a wide or typeset form of, and else 0.
func narrow(text string, i int) (c byte, size int) {
	if i >= len(text) {
		return 0, 0
	}
	r, size := utf8.DecodeRuneInString(text[i:])
	switch {
	case r < utf8.RuneSelf:
		return byte(r), size
	case '！' <= r && r <= '～':
		return byte(r - '！' + '!'), size
	case r == '\u00a0' || r == '\u2009' || r == '\u202f' || r == '\u3000':
		return ' ', size
	case '‐' <= r && r <= '–' || r == '−':
		return '-', size
	}
	return 0, size
}

// findNumbers finds the numbers whose form is distinctive enough to need no label.
func findNumbers(text string) []Match {
	var found []Match
	for i := 0; i < len(text); i++ {
		if !isDigit(text[i]) {
			continue
		}
		start := skipBack(text, i, maxNumber, isAlnum)
		if start == i && i >= 3 && text[i-1] == ' ' && isUpper(text[i-2]) && isUpper(text[i-3]) && startsWord(text, i-3) {
			if m, ok := distinctiveAt(text, i-3); ok { // "AB 12 34 56 C"
				found = append(found, m)
			}
		}
		if start > 0 && text[start-1] == '\\' && start == i-1 { // after `\n`
			start = i
		}
		if mayBeDistinctive(text, i) {
			if m, ok := distinctiveAt(text, start); ok {
				found, i = append(found, m), m.End-1
			}
		}
		i = skip(text, i, isAlnum)
	}
	return found
}

// mayBeDistinctive passes quickly over times, dates and amounts. The first digit is at i.
func mayBeDistinctive(text string, i int) bool {
	end := skip(text, i, isDigit)
	switch length := end - i; {
	case length >= 6:
		return true
	case length < 3:
		return false
	case length == 4 && text[i] < '2':
		return false
	}
	_, size := narrow(text, end)
	return skip(text, end+size, isDigit)-(end+size) >= min(3, end-i-1)
}

func distinctiveAt(text string, start int) (Match, bool) {
	for _, n := range numbersAt(text, start) {
		if isCard(text, n) {
			return Match{Start: n.start, End: n.end, Label: cardLabel}, true
		}
		if label := governmentLabel(n); label != "" && standsAlone(text, n) && topicOf(text, n) != aboutOther {
			return Match{Start: n.start, End: n.end, Label: label}, true
		}
	}
	return Match{}, false
}

// standsAlone reports whether a number is not part of a name, path, decimal, phone number or longer number.
func standsAlone(text string, n number) bool {
	before, rest := text[:n.start], text[n.end:]
	if before != "" && strings.IndexByte("_/#@+-", before[len(before)-1]) >= 0 {
		return false
	}
	if before, isDotted := strings.CutSuffix(before, "."); isDotted && before != "" && isDigit(before[len(before)-1]) {
		return false
	}
	if before, isSpaced := strings.CutSuffix(before, " "); isSpaced {
		group := skipBack(before, len(before), maxNumber, isDigit)
		isPhone := group > 0 && group < len(before) && before[group-1] == '+'
		if isPhone || len(before)-group == 4 && strings.HasPrefix(n.layout, "4_") && !isYear(before[group:]) {
			return false
		}
	}
	return !strings.HasSuffix(n.layout, "_4") || !strings.HasPrefix(rest, " ") || skip(rest, 1, isDigit) != len(" 1234")
}

func isYear(digits string) bool { return len(digits) == 4 && "1900" <= digits && digits <= "2099" }
