package entry

import (
	"slices"
	"strings"
)

// An outline is what stands open at some place in a document.
type outline struct {
	headings []scope // by level
	leadIn   *Entry
	items    []scope // by indentation
	table    string
}

type scope struct {
	depth int
	text  string
}

func setContexts(entries []Entry) {
	var o outline
	var context, scratch []string
	for i := range entries {
		e := &entries[i]
		if i > 0 {
			o.closeBefore(e, &entries[i-1])
		}
		// Neighbours share one slice.
		if scratch = o.appendTexts(scratch[:0]); !slices.Equal(scratch, context) {
			context = slices.Clip(append([]string(nil), scratch...))
		}
		e.Context = context
		o.open(e)
	}
}

func (o *outline) closeBefore(e, previous *Entry) {
	o.items = closeScopes(o.items, indentOf(e.Raw))
	if e.Type != Row {
		o.table = ""
	}
	switch {
	case e.Type == Heading:
		o.headings, o.leadIn, o.items = closeScopes(o.headings, levelOf(e)), nil, nil
	case len(o.items) == 0 && o.leadIn != nil && !staysUnder(o.leadIn, previous, e):
		o.leadIn = nil
	}
}

// staysUnder reports whether e belongs to the list, table or run of lines that a lead-in introduces.
func staysUnder(leadIn, previous, e *Entry) bool {
	switch {
	case e.Type == Break:
		return false
	case previous == leadIn:
		return true
	case e.Type == Item:
		return previous.Type == Item || previous.Gap == "" || indentOf(previous.Raw) > indentOf(e.Raw)
	}
	return previous.Gap == "" && !isLeadIn(e)
}

func (o *outline) open(e *Entry) {
	switch {
	case e.Type == Heading:
		o.headings = append(o.headings, scope{levelOf(e), e.Text})
	case e.Type == Item:
		o.items = append(o.items, scope{indentOf(e.Raw), e.Text})
	case e.Type == TableHead:
		o.table = e.Text
	case isLeadIn(e) && len(o.items) > 0:
		// Inside an item it leads what stands at its own indentation.
		o.items = append(closeScopes(o.items, indentOf(e.Raw)), scope{max(indentOf(e.Raw)-1, o.items[len(o.items)-1].depth), e.Text})
	case isLeadIn(e):
		o.leadIn = e
	}
}

func (o *outline) appendTexts(texts []string) []string {
	add := func(text string) {
		if text != "" {
			texts = append(texts, text)
		}
	}
	for _, heading := range o.headings {
		add(heading.text)
	}
	if o.leadIn != nil {
		add(o.leadIn.Text)
	}
	for _, item := range o.items {
		add(item.text)
	}
	add(o.table)
	return texts
}

func closeScopes(scopes []scope, depth int) []scope {
	for len(scopes) > 0 && scopes[len(scopes)-1].depth >= depth {
		scopes = scopes[:len(scopes)-1]
	}
	return scopes
}

func levelOf(heading *Entry) int {
	raw := strings.Trim(heading.Raw, " \t\r\n")
	if level := headingLevel(raw); level > 0 {
		return level
	}
	if strings.HasSuffix(raw, "=") {
		return 1
	}
	return 2
}

// isLeadIn also accepts a line that is all bold, which agents use as a small heading.
func isLeadIn(e *Entry) bool {
	isBold := strings.HasPrefix(e.Text, "**") && strings.HasSuffix(e.Text, "**") && strings.Count(e.Text, "**") == 2
	return e.Type == Paragraph && (endsInColon(e.Text) || isBold && !endsSentence(e.Text))
}
