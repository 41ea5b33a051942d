package judge

import (
	"path"
	"regexp"
	"strings"
	"sync"

	"cikada/internal/audit/finding"
	"cikada/internal/audit/target"
	"cikada/internal/text"
)

// A medium is a set of the sorts of file in which a sign is looked for.
type medium uint8

const (
	inScripts medium = 1 << iota
	inSettings
	// inUnparsed is code in a language that has no reader.
	inUnparsed
	inPages
	inCode = inScripts | inUnparsed
)

// A sign is a flaw that shows in one place, with no value to follow.
type sign struct {
	rule string
	in   medium
	// anchors, with "|" between them, are searched for; the pattern is tried only on their lines.
	anchors, pattern string
	// spread widens that to so many bytes on each side.
	spread   int
	analysis string
	// purpose has the words by which a description makes it low.
	purpose string
}

// maxSignTries bounds the work on a file that is full of one anchor.
const maxSignTries = 200

var signPatterns = sync.OnceValue(func() (patterns []func() *regexp.Regexp) {
	for i := range signs {
		patterns = append(patterns, text.Pattern(signs[i].pattern))
	}
	return patterns
})

func mediumOf(file *target.File) medium {
	name := strings.ToLower(path.Base(file.Path))
	switch extension := path.Ext(name); {
	case file.Language == target.Markdown, Mentions(name, "lock|.min.|schema|openapi|swagger"):
		return 0
	case Listed("json yaml toml", string(file.Language)), Listed(".tf .sql .conf .ini .list .plist .service", extension), Listed("gemfile dockerfile", name):
		return inSettings
	case file.Language != target.Text:
		return inScripts
	case Listed(".rb .php .pl .lua .go .rs .java .bat .cmd .vbs", extension):
		return inUnparsed
	case Listed(".html .htm", extension):
		return inPages
	}
	return 0
}

// Signs reports the signs in a file.
func (j *Judge) Signs(at Site) {
	in := mediumOf(at.File)
	if in == inSettings && Mentions(lowerPath(at.File.Path), "reference|template|sample|example") {
		at.Weight = Example
	}
	if in == inUnparsed {
		j.Skip(at.File, "its language is read by pattern only, so its values are not followed")
	}
	for i := range signs {
		s := &signs[i]
		if s.in&in == 0 {
			continue
		}
		for anchor := range strings.SplitSeq(s.anchors, "|") {
			if at.Offset = s.find(at.File.Text, anchor, signPatterns()[i]); at.Offset >= 0 {
				j.flag(s.rule, pick(j.announces(s.purpose), finding.Low, finding.Medium), at, s.analysis, "%s", s.analysis)
				break
			}
		}
	}
}

// find returns the offset of the first anchor at which the pattern holds outside a comment, or -1.
func (s *sign) find(text, anchor string, pattern func() *regexp.Regexp) int {
	const reach = 200
	for at, tries := 0, 0; tries < maxSignTries; at, tries = at+len(anchor), tries+1 {
		i := indexByRarest(text[at:], anchor)
		if i < 0 {
			break
		}
		at += i
		before := text[max(0, at-reach):at]
		before = before[strings.LastIndexByte(before, '\n')+1:]
		after, _, _ := strings.Cut(text[at:min(len(text), at+reach)], "\n")
		around := text[max(0, at-len(before)-s.spread):min(len(text), at+len(after)+s.spread)]
		if !isComment(before) && pattern().MatchString(around) {
			return at
		}
	}
	return -1
}

func isComment(lineStart string) bool {
	lineStart = strings.TrimSpace(lineStart)
	return lineStart != "" && Mentions("^"+lineStart+" ", `^#|^//|^*|^-- |^"""| # | // `)
}

// indexByRarest is strings.Index, but stops only at the anchor's rarest byte. A byte that is not listed ranks last, as 255.
func indexByRarest(text, anchor string) int {
	const commonFirst = " etrsoain\"lcd.pu(m)f_-h,g:=/by'wvkx"
	rarest, best := 0, -1
	for i := range len(anchor) {
		if rank := int(byte(strings.IndexByte(commonFirst, anchor[i]))); rank > best {
			rarest, best = i, rank
		}
	}
	for at := rarest; at < len(text); at++ {
		i := strings.IndexByte(text[at:], anchor[rarest])
		if i < 0 {
			break
		}
		if at += i; strings.HasPrefix(text[at-rarest:], anchor) {
			return at - rarest
		}
	}
	return -1
}
