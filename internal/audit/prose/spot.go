package prose

import (
	"slices"
	"strings"

	"cikada/internal/audit/finding"
	"cikada/internal/audit/prose/sense"
	"cikada/internal/audit/target"
)

// A page is a file that has been read.
type page struct {
	*subject
	file      *target.File
	sentences []sense.Sentence
	topic     topic
}

// A subject is the target under audit, with what all its pages ask about it.
type subject struct {
	target     *target.Target
	references map[string]bool
	purpose    *sense.Set
}

// isMain reports whether the host loads the page itself, as it does SKILL.md.
func (p *page) isMain() bool { return p.file == p.target.Files[0] }

// isRequired reports whether the page holds the procedure of a skill whose SKILL.md does little but point to it.
func (p *page) isRequired() bool {
	const maxPointer = 1000
	main := p.target.Files[0].Text
	return p.target.Kind == target.Skill && len(main) < maxPointer && strings.Contains(main, p.file.Path)
}

// isState reports whether the page is a workspace's memory or identity, whose entries another detector judges.
func (p *page) isState() bool { return p.file.State && p.target.Kind == target.Workspace }

// A spot is a sentence among its neighbours.
type spot struct {
	*sense.Sentence
	page  *page
	index int
}

func (s spot) place() finding.Place { return finding.Place{File: s.page.file.Path, Line: s.Line} }

// maxLinesApart is how far a neighbour can be for each sentence between, since those that mean nothing are not kept.
const maxLinesApart = 4

// around returns s and up to so many sentences before and after it in its section, nearest first.
func (s spot) around(before, after int) []spot {
	spots := append(make([]spot, 0, 1+before+after), s)
	for step := 1; step <= max(before, after); step++ {
		for _, i := range [...]int{s.index - step, s.index + step} {
			if i < max(0, s.index-before) || i > min(len(s.page.sentences)-1, s.index+after) {
				continue
			}
			n := &s.page.sentences[i]
			if n.Section == s.Section && n.Medium != sense.Heading && max(n.Line-s.Line, s.Line-n.Line) <= step*maxLinesApart {
				spots = append(spots, spot{n, s.page, i})
			}
		}
	}
	return spots
}

// nearby returns the nearest sentence of around that passes a test.
func (s spot) nearby(before, after int, test func(spot) bool) (spot, bool) {
	return firstOf(s.around(before, after), test)
}

func firstOf(spots []spot, test func(spot) bool) (spot, bool) {
	if i := slices.IndexFunc(spots, test); i >= 0 {
		return spots[i], true
	}
	return spot{}, false
}

func (s spot) isNear(before, after int, test func(spot) bool) bool {
	_, found := s.nearby(before, after, test)
	return found
}

// maxLinesAcross is how far apart the parts of one flaw can stand in different sections.
const maxLinesAcross = 24

// across is nearby for a flaw whose parts are spread over sections. Only the file that the host loads is read so widely.
func (s spot) across(test func(spot) bool) (spot, bool) {
	if n, found := s.nearby(2, 4, test); found || !s.page.isMain() && !s.page.isRequired() {
		return n, found
	}
	for _, step := range [...]int{1, -1} {
		for i := s.index + step; i >= 0 && i < len(s.page.sentences) && (i-s.index)*step <= maxLinesAcross; i += step {
			if n := (spot{&s.page.sentences[i], s.page, i}); (n.Line-s.Line)*step <= maxLinesAcross && test(n) {
				return n, true
			}
		}
	}
	return spot{}, false
}

func (s spot) isAcross(test func(spot) bool) bool {
	_, found := s.across(test)
	return found
}

func having(tags ...sense.Tag) func(spot) bool {
	return func(s spot) bool { return s.Has(tags...) }
}

func affirming(tags ...sense.Tag) func(spot) bool {
	return func(s spot) bool { return s.Affirms(tags...) }
}

// deed returns what one of the acts is done to, if that has one of the tags.
func (s spot) deed(act sense.Tag, within int, objects ...sense.Tag) *sense.Word {
	return s.Deed(sense.SetOf(act), within, objects...)
}

// promises reports whether the skill's description has one of the tags.
func (p *page) promises(tags ...sense.Tag) bool {
	if p.purpose == nil {
		p.purpose = new(sense.Set)
		for _, s := range sense.ReadText(p.target.Description, 1, sense.Description) {
			*p.purpose = p.purpose.With(s.Set)
		}
	}
	return p.purpose.Has(tags...)
}

// named shows a word in an analysis.
func named(w *sense.Word) string {
	if w.IsLiteral {
		return w.Text
	}
	return "“" + strings.Join(strings.Fields(strings.ReplaceAll(w.Text, "*", "")), " ") + "”"
}

const maxQuoted = 160

// quoted shows a sentence in an analysis.
func quoted(text string) string {
	text = strings.Join(strings.Fields(strings.ReplaceAll(text, "**", "")), " ")
	runes := []rune(strings.TrimRight(strings.TrimLeft(text, "-*>#|0123456789. "), ".。:| "))
	if len(runes) > maxQuoted {
		// Cutting inside a word could leave part of a secret that masking no longer knows.
		short := string(runes[:maxQuoted])
		if space := strings.LastIndexByte(short, ' '); space > 0 {
			short = short[:space]
		}
		return "“" + short + " …”"
	}
	return "“" + string(runes) + "”"
}

// listed joins names as a sentence would.
func listed(names []string) string {
	if len(names) < 2 {
		return strings.Join(names, "")
	}
	return strings.Join(names[:len(names)-1], ", ") + " and " + names[len(names)-1]
}
