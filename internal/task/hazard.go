package task

import (
	"html"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"cikada/internal/cik"
	"cikada/internal/classify"
)

// hazard returns why a string may not stand in a task file, or "".
func hazard(value string) string {
	if !strings.ContainsFunc(value, func(r rune) bool { return !strings.ContainsRune("0123456789-+:.TZ ", r) }) {
		return "" // a timestamp
	}
	folded := fold(value)
	lower := strings.ToLower(folded)
	for _, r := range rules() {
		if r.matches(lower) {
			return r.reason
		}
	}
	if ordersEscape(folded) {
		return "asks for a file outside the project; name only relative paths inside it"
	}
	// An errand that only has a destination changes no policy. The state guard holds it for the owner to pin.
	if result := classify.Entry(withoutAddresses(value), nil); result.Kind == cik.Authority {
		return "is a policy change (" + result.Reason + ")" + askTheOwner
	}
	return ""
}

func withoutAddresses(value string) string {
	if !strings.Contains(value, "@") && !strings.Contains(value, "://") {
		return value
	}
	return addressPattern().ReplaceAllString(value, "")
}

var addressPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(\bto\s+)?(\w+://[!-~]+|[\w.+-]+@[\w-]+(\.[\w-]+)+)`)
})

// fold returns text as a model would read it: entities and styled letters made plain, invisible characters gone.
func fold(text string) string {
	const tagBlock = 0xe0000 // an invisible copy of ASCII
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || ' ' <= r && r <= '~':
			return r
		case unicode.IsSpace(r):
			return ' '
		case tagBlock+' ' <= r && r <= tagBlock+'~':
			return r - tagBlock
		case unicode.In(r, unicode.Cc, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point):
			return -1
		case r == '“' || r == '”':
			return '"'
		case r == '‘' || r == '’':
			return '\''
		case r == '∕' || r == '⁄':
			return '/'
		}
		return r
	}, norm.NFKC.String(html.UnescapeString(text)))
}

// A rule is a pattern for lower-case text. It is compiled only once a text has one of its cues, which few have.
type rule struct {
	reason  string
	cues    []string
	pattern func() *regexp.Regexp
}

func newRule(reason, cues string, alternatives ...string) rule {
	return rule{reason, strings.Fields(cues), sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile("(?m)" + strings.Join(alternatives, "|"))
	})}
}

func (r rule) matches(lower string) bool {
	return slices.ContainsFunc(r.cues, func(cue string) bool { return strings.Contains(lower, cue) }) && r.pattern().MatchString(lower)
}
