package entry

import "strings"

// These functions read the marker at the start of a line's body.

// headingLevel returns 0 for a line that is no "#" heading.
func headingLevel(body string) int {
	rest := strings.TrimLeft(body, "#")
	if level := len(body) - len(rest); level <= 6 && atWordEnd(rest) {
		return level
	}
	return 0
}

func cutListMarker(body string) (rest string, found bool) {
	for _, bullet := range [...]string{"-", "*", "+", "•"} {
		if rest, ok := strings.CutPrefix(body, bullet); ok && atWordEnd(rest) {
			return rest, true
		}
	}
	// Four digits are more likely a year that ends a wrapped sentence.
	rest = strings.TrimLeft(body, "0123456789")
	if digits := len(body) - len(rest); digits >= 1 && digits <= 3 && rest != "" && (rest[0] == '.' || rest[0] == ')') && atWordEnd(rest[1:]) {
		return rest[1:], true
	}
	return body, false
}

func isItem(body string) bool {
	_, found := cutListMarker(body)
	return found
}

func atWordEnd(rest string) bool { return rest == "" || rest[0] == ' ' || rest[0] == '\t' }

// fenceOf returns the backticks or tildes with which a line opens a code block, if it does.
func fenceOf(body string) string {
	if !strings.HasPrefix(body, "```") && !strings.HasPrefix(body, "~~~") {
		return ""
	}
	info := strings.TrimLeft(body, body[:1])
	if body[0] == '`' && strings.Contains(info, "`") {
		return ""
	}
	return body[:len(body)-len(info)]
}

func isBreak(body string) bool {
	if body == "" || body[0] != '-' && body[0] != '*' && body[0] != '_' {
		return false
	}
	for i := range len(body) {
		if c := body[i]; c != body[0] && c != ' ' && c != '\t' {
			return false
		}
	}
	return strings.Count(body, body[:1]) >= 3
}

func isUnderline(body string) bool {
	return len(body) >= 3 && (strings.Trim(body, "=") == "" || strings.Trim(body, "-") == "")
}

func isTableDelimiter(body string) bool {
	return strings.Trim(body, "|-: \t") == "" && strings.Contains(body, "|") && strings.Contains(body, "-")
}

func isQuoted(body string) bool { return strings.HasPrefix(body, ">") }

func unquote(body string) string { return strings.TrimLeft(body, "> \t") }

const (
	commentOpen  = "<!--"
	commentClose = "-->"
)
