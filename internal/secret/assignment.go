package secret

import (
	"iter"
	"strings"
)

const (
	passwordLabel = "password"
	maxName       = 80
)

// An assignment is a name followed by ":" or "=", in prose, code or any settings format.
type assignment struct {
	name      string
	nameStart int
	// rest is where the value begins, with its quote if it has one.
	rest int
	// inProse marks "password is", which [toldPassword] judges better in notes.
	inProse bool
}

func assignments(text string) iter.Seq[assignment] {
	return func(yield func(assignment) bool) {
		for i := range len(text) {
			if c := text[i]; c != ':' && c != '=' && c != "："[0] && (c != ' ' || i == 0 || text[i-1] != 'd') {
				continue
			}
			width := separatorWidth(text, i)
			if width == 0 {
				continue
			}
			a := nameBefore(text, i)
			a.rest, a.inProse = skip(text, i+width, isBlank), text[i] == ' '
			if strings.HasPrefix(text[a.rest:], "** ") { // **Password:** value
				a.rest = skip(text, a.rest+2, isBlank)
			}
			if a.name != "" && !yield(a) {
				return
			}
		}
	}
}

func separatorWidth(text string, i int) int {
	switch text[i] {
	case ':', '=':
		if strings.HasPrefix(text[i+1:], "=") || strings.HasPrefix(text[i+1:], ">") {
			return 2
		}
		return 1
	case "："[0]:
		if strings.HasPrefix(text[i:], "：") {
			return len("：")
		}
	case ' ':
		if strings.HasSuffix(text[:i], "assword") && strings.HasPrefix(text[i:], " is ") {
			return len(" is ")
		}
	}
	return 0
}

func nameBefore(text string, separator int) assignment {
	end := skipBack(text, separator, maxName, func(c byte) bool { return isBlank(c) || c == '*' })
	inName := func(c byte) bool { return isDotted(c) || c >= 0x80 }
	if end > 0 && isQuote(text[end-1]) {
		end--
		inName = func(c byte) bool { return !isQuote(c) && c != '\n' }
	}
	start := skipBack(text, end, maxName, inName)
	if strings.EqualFold(text[start:end], "key") && start > 0 && text[start-1] == ' ' { // "API key"
		if earlier := skipBack(text, start-1, maxName, isLetter); earlier < start-1 {
			start = earlier
		}
	}
	return assignment{name: text[start:end], nameStart: start}
}

// value returns the bounds of the value: inside its quotes, or else of its first word.
func (a assignment) value(text string) (start, end int, quoted bool) {
	start = a.rest
	if strings.HasPrefix(text[start:], `\"`) { // JSON inside a JSON string
		start += 2
	} else if start < len(text) && isQuote(text[start]) {
		start++
		if end, ok := closingQuote(text, start, text[start-1]); ok {
			return afterScheme(text[:end], start), end, true
		}
	}
	start = afterScheme(text, start)
	end = tokenEnd(text, start, func(c byte) bool { return c > ' ' && c < 0x80 && !isQuote(c) && c != '\\' })
	if a.nameStart > 0 && (text[a.nameStart-1] == '?' || text[a.nameStart-1] == '&') {
		end = skip(text[:end], start, func(c byte) bool { return c != '&' })
	}
	return start, start + len(strings.TrimRight(text[start:end], ".,;:)]}>*|")), false
}

func closingQuote(text string, i int, quote byte) (int, bool) {
	for stop := min(len(text), i+maxToken); i < stop && text[i] != '\n'; i++ {
		if text[i] == quote {
			return i, true
		}
		if text[i] == '\\' && quote == '"' {
			i++
		}
	}
	return 0, false
}

func afterScheme(text string, i int) int {
	for _, scheme := range [...]string{"Bearer ", "Basic ", "Bot ", "Token ", "token "} {
		if strings.HasPrefix(text[i:], scheme) {
			return i + len(scheme)
		}
	}
	return i
}

// findAssigned finds real-looking values that are given to secret names.
func findAssigned(text string) []Match {
	var found []Match
	done := 0
	for a := range assignments(text) {
		if a.rest < done || a.inProse || !mayBeSecret(a.name) {
			continue
		}
		r := roleOf(a.name)
		if r != token && r != password {
			continue
		}
		start, end, _ := a.value(text)
		done = end
		if !looksReal(text[start:end], r) {
			continue
		}
		label := "secret"
		if r == password {
			label = passwordLabel
		}
		found = append(found, Match{start, end, label, serviceIn(a.name)})
	}
	return found
}
