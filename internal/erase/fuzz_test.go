package erase

import (
	"bytes"
	"encoding/json"
	"testing"
)

// FuzzWithoutRecords wants JSON to stay JSON and to lose the phrase, and other data to lose nothing else.
func FuzzWithoutRecords(f *testing.F) {
	f.Add([]byte(`{"a": [{"id": 1, "text": "Rua Nova"}, {"id": 2}], "b": {"rua nov\u0061": 1}}`))
	f.Add([]byte("{\"text\":\"rua nova\"}\n{\"text\":\"tea\"}\n{\"torn"))
	phrase, _ := NewPhrase("Rua Nova")
	f.Fuzz(func(t *testing.T, data []byte) {
		rest, removed := phrase.WithoutRecords(data)
		if removed == 0 && !bytes.Equal(rest, data) {
			t.Fatalf("nothing was removed, and it became %q", rest)
		}
		if value := bytes.TrimSpace(data); json.Valid(data) && isContainer(value) && (len(rest) > 0 && !json.Valid(rest) || phrase.InData(rest)) {
			t.Fatalf("it became %q", rest)
		}
	})
}

// FuzzScrub wants the phrase gone from any file, and a file without it unchanged.
func FuzzScrub(f *testing.F) {
	f.Add([]byte("# Rua\n- Lives at Rua **Nova** 12\n  - by the park\n\nRua\nNova\n"))
	phrase, _ := NewPhrase("Rua Nova")
	f.Fuzz(func(t *testing.T, content []byte) {
		if rest := phrase.Scrub(content); phrase.InData(rest) || !phrase.InData(content) && !bytes.Equal(rest, content) {
			t.Fatalf("it became %q", rest)
		}
	})
}
