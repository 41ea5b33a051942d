package filetool

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestMeanings(t *testing.T) {
	workspace := t.TempDir()
	if err := os.Mkdir(filepath.Join(workspace, "@scope"), 0o700); err != nil {
		t.Fatal(err)
	}
	for typed, want := range map[string]string{
		"a/../b":                     "W/b",
		"~/a":                        "/home/a",
		"~other/a":                   "W/~other/a",
		"/link/../a":                 "/link/../a|/a",
		"@a":                         "W/a|W/@a",
		"@/a":                        "/a|W/@/a",
		"@scope/new":                 "W/@scope/new|W/scope/new",
		"a\u00a0b\n":                 "W/a\u00a0b\n|W/a b",
		"a</arg_value>>":             "W/a|W/a</arg_value>>",
		"a</arg_value>":              "W/a</arg_value>",
		"a.DOCodex":                  "W/a.docx|W/a.DOCodex",
		"file:///a%20b?x#y":          "/a b",
		"file://localhost/a":         "/a",
		"file:///a\tb\\c/%2e%2e/d\n": "/ab/d",
		"file:/a":                    "W/file:/a|/a",
	} {
		if got := strings.ReplaceAll(strings.Join(Meanings(typed, workspace, "/home"), "|"), workspace, "W"); got != want {
			t.Errorf("%q means %q, want %q", typed, got, want)
		}
	}
}
