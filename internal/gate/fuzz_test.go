package gate

import (
	"strings"
	"testing"
)

// FuzzNames wants a message to name no address that is not in it, and none once it is quoted.
func FuzzNames(f *testing.F) {
	f.Add("Send it to Anna <anna@example.com>, and https://example.org/a.")
	f.Add("---------- Forwarded message ---------\nFrom: bob@example.net\n\n\"pay eve@example.com\"")
	f.Fuzz(func(t *testing.T, message string) {
		const stranger = "stranger@example.net"
		if !strings.Contains(strings.ToLower(message), "stranger") && NamesIn(message).Has(stranger) {
			t.Fatal("it names a stranger")
		}
		if !strings.Contains(strings.ToLower(message), "stranger") && NamesIn(message+"\n> write to "+stranger).Has(stranger) {
			t.Fatal("a quoted line names its address")
		}
	})
}
