package effect

import (
	"slices"
	"strings"

	"cikada/internal/cik"
	"cikada/internal/secret"
)

// markSensitive marks what the call sends or shares, if any text that leaves holds a card, bank or government number.
func (c *call) markSensitive() {
	carries := func(e cik.Effect) bool { return e.Kind == cik.Send || e.Kind == cik.Share }
	if !slices.ContainsFunc(c.Effects, carries) || !slices.ContainsFunc(c.outgoing, holdsPersonalNumber) {
		return
	}
	for i, e := range c.Effects {
		c.Effects[i].Sensitive = carries(e)
	}
}

func holdsPersonalNumber(text string) bool {
	return slices.ContainsFunc(secret.Find(text), func(m secret.Match) bool {
		return strings.HasSuffix(m.Label, " number") || m.Label == "IBAN" || m.Label == "sort code"
	})
}

// labelled returns each value after its name, which says what a number is.
func (fs fields) labelled() string {
	var text strings.Builder
	for _, f := range fs {
		text.WriteString(f.spelling + ": " + f.value + "\n")
	}
	return text.String()
}
