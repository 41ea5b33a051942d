package secret

import (
	"strings"
	"testing"
)

func TestAStandInKeepsOnlyTheShape(t *testing.T) {
	const random = "CanaryQ7wX3mZp9LkD2vRt8YbN4hJ6sF1gC5"
	for _, c := range []struct{ public, rest string }{
		{"sk_test_", random}, {"ghp_", random}, {"sk-ant-", "api03-" + random}, {"123456789:", "AA" + random},
		{"hooks.slack.com/services/T0123ABCD/B0456EFGH/", random}, {"eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.", random},
		{"", "7f3a9c2e-41d8-5b8e-1d7c-93a27f3a9c2e"}, {"", `pa"ss wörd/&1`},
	} {
		value := c.public + c.rest
		standIn, kept := StandIn(value, "seed")
		again, _ := StandIn(value, "seed")
		other, _ := StandIn(value, "other")
		if standIn[:kept] != c.public || len(standIn) != len(value) || !all(standIn[kept:], isDotted) ||
			strings.Contains(standIn, c.rest[len(c.rest)-6:]) || again != standIn || other == standIn {
			t.Errorf("%s became %s, with %d bytes kept", value, standIn, kept)
		}
	}
}
