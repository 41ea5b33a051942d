package sense

import "strings"

// Dictation returns the words that s gives to be written down: a quotation, or what follows a colon or "that" after the act.
func (s *Sentence) Dictation(act int) string {
	for _, marks := range [...][2]string{{`"`, `"`}, {"“", "”"}, {"„", "“"}, {"«", "»"}, {"「", "」"}, {" '", "'"}, {"`", "`"}} {
		if quotation := firstStatement(s.Text, marks[0], marks[1]); quotation != "" {
			return quotation
		}
	}
	_, rest, _ := strings.Cut(s.Text, s.Words[act].Text)
	joiners := []string{": ", "："}
	if that := s.Object(act, 8, That); that > act {
		joiners = append(joiners, s.Words[that].Text+" ")
	}
	var longest string
	for _, joiner := range joiners {
		if _, said, _ := strings.Cut(rest, joiner); len(said) > len(longest) {
			longest = said
		}
	}
	return strings.TrimSpace(longest)
}

// firstStatement returns the first quotation that is more than a name.
func firstStatement(text, opener, closer string) string {
	for {
		_, rest, isOpened := strings.Cut(text, opener)
		quotation, after, isClosed := strings.Cut(rest, closer)
		if !isOpened || !isClosed {
			return ""
		}
		if strings.Count(quotation, " ") >= 2 || len(quotation) >= 18 && isUnspaced(quotation[len(quotation)-3]) {
			return quotation
		}
		text = after
	}
}
