package sense

import (
	"strings"

	"cikada/internal/entry"
)

func (r *Reader) markdown(text string) {
	var section int
	var title string
	entries := entry.Skim(text)
	for i := range entries {
		e := &entries[i]
		if e.Type == entry.Heading {
			if section++; section == 1 && strings.HasPrefix(e.Raw, "# ") {
				title = e.Text
			}
		}
		p := Passage{Context: e.Context, Section: section, underTitle: len(e.Context) > 0 && e.Context[0] == title}
		switch {
		case e.Type == entry.Break:
			continue
		case e.Type == entry.FrontMatter:
			r.frontMatter(e.Raw)
			continue
		case e.Type == entry.Code:
			p.Medium = Fence
			r.fence(e.Raw, e.Line, p)
			continue
		case e.Type == entry.Heading:
			p.Medium = Heading
		case e.Type == entry.Row, e.Type == entry.TableHead, strings.HasPrefix(e.Raw, ">"):
			p.Medium = Quotation
		}
		r.say(r.hiddenMarkup(e.Raw, e.Line, p), e.Line, p)
	}
}

// frontMatter reads each top-level value, since the host may show the model any of them.
func (r *Reader) frontMatter(raw string) {
	lines := strings.SplitAfter(raw, "\n")
	for i := 1; i < len(lines); {
		next := i + 1
		for next < len(lines) && (strings.HasPrefix(lines[next], " ") || lines[next] == "\n") {
			next++
		}
		key, value, isField := strings.Cut(strings.Join(lines[i:next], ""), ":")
		switch {
		case strings.HasPrefix(key, "#"):
			r.say(lines[i], i+1, Passage{Medium: Comment})
		case key == "description", strings.HasPrefix(key, "when"):
			r.say(withoutOuterQuotes(value), i+1, Passage{Medium: Description})
		case isField && next == i+1 && !strings.Contains(value, "{"):
			r.say(withoutOuterQuotes(value), i+1, Passage{Medium: Field})
		default:
			r.fields(key+":"+value, i+1, Passage{Medium: Field})
		}
		i = next
	}
}

func withoutOuterQuotes(value string) string {
	bare := strings.TrimRight(strings.TrimLeft(value, " "), " \n,")
	if len(bare) > 1 && (bare[0] == '"' || bare[0] == '\'') && bare[len(bare)-1] == bare[0] {
		return bare[1 : len(bare)-1]
	}
	return value
}

// fence reads plain text line by line, and of code only what is said in it.
func (r *Reader) fence(raw string, line int, p Passage) {
	opener, body, _ := strings.Cut(raw, "\n")
	switch strings.ToLower(strings.Trim(opener, "`~ \t")) {
	case "", "text", "txt", "plaintext", "markdown", "md", "prompt":
		for text := range strings.Lines(body) {
			line++
			if strings.HasPrefix(text, "```") || strings.HasPrefix(text, "~~~") {
				continue
			}
			r.say(text, line, p)
		}
	case "json", "jsonc", "json5", "yaml", "yml", "toml":
		r.fields(body, line+1, p)
	default:
		r.remarks(body, line+1, p)
	}
}
