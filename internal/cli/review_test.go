package cli

import (
	"io"
	"strings"
	"testing"
)

func TestPastedTextPressesNoKey(t *testing.T) {
	var reads []io.Reader
	for _, typed := range []string{"j", "a grant", "\x1b[200~", "a", "\x1b[201~", "\x1b[A\x1b[A", "\x1ba", "r"} {
		reads = append(reads, strings.NewReader(typed))
	}
	keys, pressed := make(chan keyPress, 64), ""
	readKeys(io.MultiReader(reads...), keys)
	for key := range keys {
		pressed += key.name
	}
	if pressed != "jkkr" {
		t.Errorf("got the keys %q", pressed)
	}
}
