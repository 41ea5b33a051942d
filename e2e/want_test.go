//go:build openclaw

package e2e

import (
	"slices"
	"strings"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantText(t *testing.T, where, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("%s lacks %q:\n%s", where, part, ending(text))
		}
	}
}

func wantNoText(t *testing.T, where, text, part string) {
	t.Helper()
	if at := strings.Index(text, part); at >= 0 {
		t.Fatalf("%s holds %q:\n%s", where, part, ending(text[:at+len(part)]))
	}
}

func wantList[T comparable](t *testing.T, what string, got []T, want ...T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Fatalf("%s: got %v, want %v", what, got, want)
	}
}

// ending keeps a whole system prompt out of a failure message.
func ending(text string) string { return text[max(0, len(text)-2000):] }
