package cik

import (
	"strings"
	"unicode"
)

// LowerAddress is a host or a recipient in lower case. Two letters outside ASCII stay as they are:
// their lower case is "i" and "k", so they would make a stranger's domain or mailbox pass for a known one.
func LowerAddress(address string) string {
	const dottedI, kelvin = '\u0130', '\u212a'
	if !strings.ContainsRune(address, dottedI) && !strings.ContainsRune(address, kelvin) {
		return strings.ToLower(address) // which is quicker
	}
	return strings.Map(func(r rune) rune {
		if r == dottedI || r == kelvin {
			return r
		}
		return unicode.ToLower(r)
	}, address)
}
