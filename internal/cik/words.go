package cik

import "strings"

// Words lists some of Cikada's own words, such as the values of a flag. They need no quotes.
func Words[Word ~string](words []Word) string {
	plain := make([]string, len(words))
	for i, word := range words {
		plain[i] = string(word)
	}
	return strings.Join(plain, ", ")
}
