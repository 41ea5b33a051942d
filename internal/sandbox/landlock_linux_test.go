package sandbox

import (
	"strings"
	"testing"
)

func TestWeakerTiersAreCalledWeaker(t *testing.T) {
	for _, c := range []struct {
		abi    int
		asRoot bool
		want   []string
	}{{2, false, []string{"truncated", "proxy"}}, {3, false, []string{"proxy"}}, {4, false, nil}, {7, true, []string{"as root"}}} {
		got := weaknessesAt(c.abi, c.asRoot)
		if len(got) != len(c.want) {
			t.Fatalf("%+v: got %q", c, got)
		}
		for i, word := range c.want {
			if !strings.Contains(got[i], word) {
				t.Errorf("%+v: got %q", c, got)
			}
		}
	}
}
