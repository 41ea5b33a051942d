package zone

import "testing"

// FuzzGitConfig wants no text before a setting to hide it, and a file that is unchanged to add nothing.
func FuzzGitConfig(f *testing.F) {
	f.Add("[user]\n\tname = \"A # B\" ; c\n[remote \"a]\"] url = x\\\n y\n")
	f.Fuzz(func(t *testing.T, text string) {
		if AddsGitProgram([]byte(text), []byte(text)) {
			t.Fatal("it adds a program to itself")
		}
		// The first section ends whatever the text left open, as far as git would read on at all.
		if !AddsGitProgram(nil, []byte(text+"\n\n[user]\n[core]\nhooksPath = hooks\n")) {
			t.Fatal("the setting after it is missed")
		}
	})
}
