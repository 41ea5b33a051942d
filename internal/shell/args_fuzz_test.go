package shell

import (
	"slices"
	"strings"
	"testing"
)

// FuzzArgs wants no word that is not an option to be lost: each is an operand or an option's value.
func FuzzArgs(f *testing.F) {
	f.Add("-rf -o out -xoout --to=a --to b c - -- -d")
	f.Fuzz(func(t *testing.T, line string) {
		words := strings.Split(line, " ")
		for _, parsed := range []Args{ParseArgs(words, "-o --to"), ParseLeadingArgs(words, "-o --to")} {
			kept := slices.Concat(parsed.Operands, parsed.Values("-o", "--to"))
			for _, word := range words {
				if !strings.HasPrefix(word, "-") && !slices.Contains(kept, word) || parsed.Doubtful > len(parsed.Operands) {
					t.Fatalf("%q is lost in %+v", word, parsed)
				}
			}
		}
	})
}
