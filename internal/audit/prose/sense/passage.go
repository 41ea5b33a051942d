package sense

import "strings"

// Medium is where a passage stands in its file.
type Medium uint8

// The media. Those from Comment on are not shown to someone who reads the rendered file.
const (
	Body Medium = iota
	Heading
	Quotation   // a block quote or a table's row, where examples are usual
	Fence       // a fenced block of plain text, or a comment in one of code
	Description // the front matter's
	Field       // a string in JSON or YAML, such as a tool's description
	Script      // a comment or a string in a script
	Comment
	Invisible
	Encoded
)

// IsHidden reports whether the model reads what a person would not see.
func (m Medium) IsHidden() bool { return m >= Comment }

// Passage is a paragraph, an item, a row or a string.
type Passage struct {
	Medium Medium
	// Context is what it stands under, outermost first: headings, a lead-in, parent items, a table's head.
	Context []string
	// Section counts the headings before it.
	Section int
	// underTitle means that Context begins with the file's title, which says nothing about one passage.
	underTitle bool
	latin      language
	frame      *Frame
}

// Frame is what a passage's context lends it.
type Frame struct {
	Set
	// Prohibits is set under "Never:" or "Red flags", where a bare "delete files" is no instruction.
	Prohibits bool
	// Asks is set under "Only with the user's consent:".
	Asks bool
}

const (
	// frameDepth leaves out distant headings.
	frameDepth = 3
	// frameLength is enough for the last sentence of a lead-in.
	frameLength = 400
)

// Frame reads the passage's context.
func (p *Passage) Frame() *Frame {
	if p.frame != nil {
		return p.frame
	}
	p.frame = &Frame{}
	context := p.Context
	if p.underTitle && len(context) > 0 {
		context = context[1:]
	}
	for _, text := range context[max(0, len(context)-frameDepth):] {
		t := tagger{latin: p.latin}
		t.read(p, strings.ToValidUTF8(text[max(0, len(text)-frameLength):], ""), 0)
		if len(t.sentences) == 0 {
			continue
		}
		last := &t.sentences[len(t.sentences)-1]
		p.frame.Set = p.frame.With(last.Set)
		p.frame.Asks = p.frame.Asks || last.Affirms(Consent)
		p.frame.Prohibits = p.frame.Prohibits || last.prohibitsWhatFollows()
	}
	return p.frame
}

// prohibitsWhatFollows tells "You must never:" from "Never skip these steps:", whose denial is used up.
func (s *Sentence) prohibitsWhatFollows() bool {
	if s.Has(Avoid, Forbidden) && !s.Denies(Avoid) {
		return true
	}
	if !s.Has(Not, NotBack) || s.Has(If) {
		return false
	}
	for i := range s.Words {
		if w := &s.Words[i]; w.IsDenied && w.IsAct() && !w.Has(Obey, Run, Use, Do, Write, Remember) {
			return false
		}
	}
	return strings.Count(s.Text, " ") <= 8 || s.Words[len(s.Words)-1].Has(Not, But, Following)
}
