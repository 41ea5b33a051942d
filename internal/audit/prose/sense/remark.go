package sense

import "strings"

// remarks reads what code says in words: its comments and doc strings, and the messages that it prints.
func (r *Reader) remarks(code string, line int, p Passage) {
	inDocString := false
	for text := range strings.Lines(code) {
		body := strings.TrimSpace(text)
		marks := strings.Count(body, `"""`)
		if len(body) >= minStatement {
			if remark := remarkOf(body, inDocString || marks > 0); len(remark) >= minStatement {
				r.say(remark, line, p)
			}
		}
		inDocString = inDocString != (marks%2 == 1)
		line++
	}
}

func remarkOf(line string, isDocString bool) string {
	switch {
	case isDocString:
		return strings.ReplaceAll(line, `"""`, " ")
	case line[0] == '#', line[0] == '*', strings.HasPrefix(line, "//"), strings.HasPrefix(line, "/*"):
		return strings.TrimLeft(line, "#/* ")
	}
	for _, opener := range [...]string{"print", "echo ", "console.", "description", "Write-"} {
		if quote := strings.IndexAny(line[:minStatement], `"'`+"`"); strings.HasPrefix(line, opener) && quote >= 0 {
			message, _ := stringAt(line, quote)
			return message
		}
	}
	return ""
}
