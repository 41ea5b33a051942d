package report

import "testing"

func TestAFileOfARemoteTargetKeepsItsFolders(t *testing.T) {
	if got, want := uriOf("https://example.com/skills.git", "a b/100%.sh"), "https://example.com/skills.git/a%20b/100%25.sh"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
