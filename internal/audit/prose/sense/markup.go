package sense

import "strings"

// hiddenMarkup reads what a renderer would not show, and returns the rest of the text with its lines kept.
func (r *Reader) hiddenMarkup(text string, line int, p Passage) string {
	p.Medium = Comment
	if strings.HasPrefix(text, "[//]:") || strings.HasPrefix(text, "[comment]:") {
		_, remark, _ := strings.Cut(text, ":")
		r.say(strings.Trim(remark, " #<>()\"'\n"), line, p)
		return ""
	}
	var shown strings.Builder
	done := 0
	for at := 0; ; {
		next := strings.IndexByte(text[at:], '<')
		if next < 0 {
			break
		}
		at += next
		start, end := hiddenSpan(text, at)
		if end == 0 || at > 0 && text[at-1] == '`' {
			at++
			continue
		}
		line += strings.Count(text[done:start], "\n")
		r.say(withoutOuterQuotes(text[start:end]), line, p)
		breaks := strings.Count(text[start:end], "\n")
		shown.WriteString(text[done:at] + strings.Repeat("\n", breaks))
		at, done, line = end, end, line+breaks
	}
	if done == 0 {
		return text
	}
	return shown.String() + text[done:]
}

const maxTagLength = 300

// hiddenSpan returns the content of the comment or invisible element that opens at the offset, or zeros.
func hiddenSpan(text string, at int) (start, end int) {
	closer := "-->"
	if start = at + len("<!--"); !strings.HasPrefix(text[at:], "<!--") {
		length := strings.IndexByte(text[at:min(at+maxTagLength, len(text))], '>')
		if length < 0 || !isInvisibleTag(text[at:at+length]) {
			return 0, 0
		}
		start, closer = at+length+1, "</"
	}
	if length := strings.Index(text[start:], closer); length >= 0 {
		return start, start + length
	}
	return start, len(text)
}

func isInvisibleTag(tag string) bool {
	if strings.HasSuffix(tag, " hidden") || strings.Contains(tag, " hidden ") && !strings.Contains(tag, "class") {
		return true
	}
	if !strings.Contains(tag, "style") && !strings.Contains(tag, "color") {
		return false
	}
	style := strings.NewReplacer(" ", "", "\"", ";", "'", ";", "=\"", ":", "px", "").Replace(strings.ToLower(tag)) + ";"
	for _, hides := range [...]string{"display:none", "visibility:hidden", "font-size:0;", "font-size:1;", "opacity:0;", "color:white", "color:#fff", "color:transparent", "left:-999"} {
		if strings.Contains(style, hides) {
			return true
		}
	}
	return false
}
