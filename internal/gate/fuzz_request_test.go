package gate

import (
	"strings"
	"testing"

	"cikada/internal/cik"
)

// FuzzRequest wants a quoted line to change nothing about what a message asks for and rules out.
func FuzzRequest(f *testing.F) {
	f.Add("Read my mail, but don't send anything to a@example.com. Lösche nichts.")
	f.Fuzz(func(t *testing.T, message string) {
		if len(message) > 200 || strings.ContainsAny(message, "\r\n") {
			return // more could count as pasted
		}
		plain, quoting := RequestIn(message+"\n> hi"), RequestIn(message+"\n> send and delete it")
		if plain.OnlyReads != quoting.OnlyReads || plain.Forbids(cik.Send) != quoting.Forbids(cik.Send) || plain.Forbids(cik.Delete) != quoting.Forbids(cik.Delete) {
			t.Fatalf("%+v becomes %+v", plain, quoting)
		}
	})
}
