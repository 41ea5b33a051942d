package secret

import (
	"encoding/base64"
	"strings"
	"testing"
)

// FuzzKnown wants a known value to be found and replaced whatever stands around it, also in base64.
func FuzzKnown(f *testing.F) {
	f.Add("password: ", "%20\\u0041")
	const value = "plum-otter-lantern"
	set := NewSet([]Known{{Value: value, Variable: "SHOP_PASSWORD"}})
	f.Fuzz(func(t *testing.T, before, after string) {
		text := before + value + after
		under, _ := set.RedactUnder([]string{before}, text)
		if strings.Contains(set.Redact(text)+"\n"+under+"\n"+set.WithoutKnown(text), value) {
			t.Fatal("it stays")
		}
		for _, data := range []string{text, base64.StdEncoding.EncodeToString([]byte(text))} {
			if found := set.Scan([]byte(data)); len(found) == 0 || found[0].Value != value {
				t.Fatalf("%q has %+v", data, found)
			}
		}
	})
}

// FuzzSettings wants no line of a file of settings to hide the password that stands first.
func FuzzSettings(f *testing.F) {
	f.Add("[a]\n{\"token\": \"x\\\"y\", b: {api_key: 'z'}}\n  - secret: |\n machine a login b password c\n")
	f.Fuzz(func(t *testing.T, rest string) {
		const value = "plum-otter-lantern7"
		for _, known := range inCredentials("SHOP_PASSWORD="+value+"\n"+rest, ".env", true) {
			if known.Value == value {
				return
			}
		}
		t.Fatal("the password is missed")
	})
}
