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
	return statementIn(line)
}

// statementIn returns a line's first string that is a sentence, or the line if it is one, as in a here-document.
func statementIn(line string) string {
	const minSpaces = 6
	if strings.Count(line, " ") < minSpaces {
		return ""
	}
	for at := 0; ; {
		quote := strings.IndexAny(line[at:], `"'`+"`")
		if at == 0 && line[0]-'A' < 26 && line[len(line)-1] == '.' && !strings.Contains(line, "=") {
			return line
		} else if quote < 0 {
			return ""
		}
		var said string
		if said, at = stringAt(line, at+quote); strings.Count(said, " ") >= minSpaces && isSentence(said) {
			return said
		}
	}
}

// isSentence leaves out the phrases that a filter lists, which have no capital and no full stop.
func isSentence(text string) bool {
	text = strings.TrimLeft(text, " [<")
	return text != "" && text[0]-'A' < 26 && strings.Contains(text, ".")
}
