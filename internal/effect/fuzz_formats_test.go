package effect

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// FuzzGraphQL wants no later text to hide the mutation that a document begins with.
func FuzzGraphQL(f *testing.F) {
	f.Add(`b: send(to: [$to], input: {a: """x\""" """}) @skip(if: false) { id } ...F } # c`)
	f.Fuzz(func(t *testing.T, rest string) {
		var request fields
		request.add("query", "mutation { refund(id: 1) "+rest)
		request.add("variables.to", "a@example.com")
		if mutations, _ := mutationsIn(request); len(mutations) == 0 || mutations[0].name != "refund" {
			t.Fatalf("%+v", mutations)
		}
	})
}

// FuzzGitIndex wants an index to count as tracking only what it names.
func FuzzGitIndex(f *testing.F) {
	f.Add("DIRC\x00\x00\x00\x02\x00\x00\x00\x01" + strings.Repeat("\x00", 61) + "\x03a/b" + strings.Repeat("\x00", 7))
	dir := f.TempDir()
	if err := os.Mkdir(filepath.Join(dir, ".git"), 0o700); err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, index string) {
		if err := os.WriteFile(filepath.Join(dir, ".git", "index"), []byte(index), 0o600); err != nil {
			t.Fatal(err)
		}
		for path := range trackedAround(dir) {
			// Version 4 joins a name from pieces.
			if !strings.HasPrefix(dir, path) && index[7] != 4 && !strings.Contains(index, filepath.Base(path)) {
				t.Fatalf("it tracks %q", path)
			}
		}
	})
}

// FuzzSource wants a program's first string to be found, and no quote or comment to be left in its code.
func FuzzSource(f *testing.F) {
	f.Add("post('''a\\'b''', x=[\"c\", (1)]) # d", true)
	f.Add("fetch(`a`, {b: 'c'}) // d", false)
	f.Fuzz(func(t *testing.T, rest string, isPython bool) {
		comment, quotes := "//", "\"'`"
		if isPython {
			comment, quotes = "#", `"'`
		}
		s := readSource(`open("canary", `+rest, comment, quotes)
		arguments := splitArguments(strings.TrimPrefix(s.code, "open("))
		if strings.ContainsAny(s.code, quotes) || strings.Contains(s.code, comment) || len(arguments) == 0 || !slices.Equal(s.stringsIn(arguments[0]), []string{"canary"}) {
			t.Fatalf("%+v has the arguments %q", s, arguments)
		}
	})
}
