package erase

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func mustPhrase(t *testing.T, typed string) Phrase {
	t.Helper()
	phrase, err := NewPhrase(typed)
	if err != nil {
		t.Fatal(err)
	}
	return phrase
}

func TestShortPhraseIsRefusedAndMatchesNothing(t *testing.T) {
	for _, typed := range []string{"", "  ", "ab", "***", "猫", "\u200b\u200ba"} {
		if phrase, err := NewPhrase(typed); err == nil || phrase.InData([]byte("ab 猫 a")) {
			t.Errorf("%q: error %v, or it matches", typed, err)
		}
	}
}

func TestPhraseInData(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("- Anna Smith\n")
	for _, test := range []struct {
		typed, data string
		want        bool
	}{
		{"anna smith", "ANNA \t\r\n Smith", true},
		{"anna smith", "**Anna** `Smith`", true},
		{"anna smith", "_Anna_ ~~Smith~~", true},
		{"anna smith", "An\u200bna\u00a0Ｓmi\u00adth", true},
		{"anna smith", "> Anna\n> Smith\n", true},
		{"anna smith", utf16, true},
		{"café", "CAFE\u0301", true},
		{"Hauptstraße", "HAUPTSTRASSE", true},
		{"οδος", "ΟΔΟΣ", true},
		{"Anna’s key", "Anna's key", true},
		{"I ❤ tea", "I ❤\ufe0f tea", true},
		{"东京塔", "东京\n塔", true},
		{"café 🙂", `{"a":"caf\u00e9\n\ud83d\ude42"}`, true},
		{"café", `{"a":"{\"b\":\"caf\\u00e9\"}"}`, true},
		{"café", "{\"torn\n" + `{"a":"caf\u00e9"}`, true},
		{"café", `[1e999, "caf\u00e9"]`, true},
		{`C:\new`, `["C:\\new"]`, true},
		{"anna smith", "- Anna\n- Smith\n", false},
		{"anna smith", "Annasmith", false},
		{"a.*b", "a and b", false},
		{"café", `\u00e \ud83d \`, false},
	} {
		if got := mustPhrase(t, test.typed).InData([]byte(test.data)); got != test.want {
			t.Errorf("%q in %q: %t", test.typed, test.data, got)
		}
	}
}

func TestWithoutRemovesOnlyMatchingEntries(t *testing.T) {
	for _, test := range []struct {
		content, want string
		removed       int
	}{
		{"# People\r\n*  Bob \r\n* Anna\r\n  Smith\r\n* Eve", "# People\r\n*  Bob \r\n* Eve", 1},
		{"- Anna Smith\n- anna smith\n", "", 2},
		{"- Bob\n", "- Bob\n", 0},
		{"First.\n\nAsk Anna\n\nSmith knows.\n\nLast.\n", "First.\n\nLast.\n", 2},
		{"- Bob\n- {\"a\":\"Anna\\nSmith\"}\n", "- Bob\n", 1},
	} {
		if rest, removed := mustPhrase(t, "anna smith").Without([]byte(test.content)); string(rest) != test.want || removed != test.removed {
			t.Errorf("%q: left %q, removed %d", test.content, rest, removed)
		}
	}
}

func TestScanFindsPhraseAcrossWindows(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{"holds": "Anna Smith", "other": "Anna Jones"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(strings.Repeat("\xff", 1<<20-4)+text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if count, err := mustPhrase(t, "anna smith").countFiles(t.Context(), dir); count != 1 || err != nil {
		t.Errorf("count %d, %v", count, err)
	}
}
