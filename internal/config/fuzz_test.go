package config

import (
	"bytes"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// FuzzParse wants a refusal to name the file, and neither line ends nor a last comment to change the settings.
func FuzzParse(f *testing.F) {
	f.Add([]byte(template))
	f.Add([]byte("mode = 'strict'\n[keys]\nA = [\"example.com\"]\n[[state]]\npath = \"notes/\"\n[runs.guest]\nroots = [\"~/a\"]\n"))
	f.Add([]byte("[[eraser]]\nname = \"a\"\ncommand = []\n[webhook]\nurl = “x”\n"))
	f.Fuzz(func(t *testing.T, text []byte) {
		settings, err := parse("config.toml", text)
		if err != nil {
			if !strings.HasPrefix(err.Error(), "config.toml") {
				t.Fatalf("the file is not named: %v", err)
			}
			return
		}
		if !slices.Contains([]string{"balanced", "strict", "observe"}, string(settings.Mode)) {
			t.Fatalf("the mode %q passed", settings.Mode)
		}
		if bytes.Contains(text, []byte("\r")) || bytes.Contains(text, []byte(`"""`)) || bytes.Contains(text, []byte("'''")) {
			return
		}
		saved := append(bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n")), "\r\n# end"...)
		if again, err := parse("config.toml", saved); err != nil || !reflect.DeepEqual(again, settings) {
			t.Fatalf("with CRLF it is %+v (%v), not %+v", again, err, settings)
		}
	})
}
