package guard

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

// FuzzAnswer wants the owner's answer to choose nothing that they did not type.
func FuzzAnswer(f *testing.F) {
	f.Add(true, "ab12cd --Always as Anna Lee")
	f.Add(false, "ab12cd ef34gh —remove")
	f.Fuzz(func(t *testing.T, approve bool, typed string) {
		ids, choice, err := ParseAnswer(approve, strings.Fields(typed))
		said := strings.ToLower(typed)
		if err == nil && (choice.Always && (!approve || !strings.Contains(said, "always")) || choice.Remove && (approve || !strings.Contains(said, "remove")) ||
			choice.As != "" && !approve || slices.ContainsFunc(ids, func(id string) bool { return !strings.Contains(said, id) })) {
			t.Fatalf("it is read as %q with %+v", ids, choice)
		}
	})
}

// FuzzMailText wants a card's text to be valid, and an approval not to cover a mail with more in it.
func FuzzMailText(f *testing.F) {
	f.Add([]byte("Subject: =?utf-8?q?T=C3=A9?=\r\nContent-Type: multipart/mixed; boundary=b\r\n\r\n--b\r\nContent-Transfer-Encoding: base64\r\n\r\naGk=\r\n--b--\r\n"))
	f.Add([]byte("To: a@example.com\n\nHello\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		data = append(slices.Clone(data), "\n\n"...)
		read := readMail(data)
		if !utf8.ValidString(read.text) || bytes.Equal(read.digest, readMail(append(data, "canary\n"...)).digest) {
			t.Fatalf("%+v", read)
		}
	})
}

// FuzzCountValues wants the count that limits an event never to be below what decoding makes.
func FuzzCountValues(f *testing.F) {
	f.Add([]byte(`{"a\\":["\",",{},[[1,2]]],"b":null}`))
	var below func(any) int
	below = func(value any) (count int) {
		list, _ := value.([]any)
		fields, _ := value.(map[string]any)
		for _, field := range fields {
			list = append(list, field)
		}
		for _, inner := range list {
			count += 1 + below(inner)
		}
		return count
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var value any
		if json.Unmarshal(data, &value) == nil && countValues(data) < below(value) {
			t.Fatalf("it counts %d of %d", countValues(data), below(value))
		}
	})
}
