package effect

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"cikada/internal/cik"
	"cikada/internal/secret"
)

const (
	stripeKey = "canary-Str1pe-7f3a9c2e41d8"
	githubKey = "canary-G1tHub-5b8e1d7c93a2"
	botToken  = "1234567:canary-B0t-9d4f2a6e81c7"
	googleKey = "canary-G00gle-8a1c6e4b2d95"
	homeKey   = "canary-H0me-3c7b5e9a12f4"
)

// newReader returns a reader whose folder holds the given files.
func newReader(t testing.TB, files map[string]string) Reader {
	t.Helper()
	r := Reader{Home: "/home/o", Dir: t.TempDir(), Bindings: map[string][]string{"HOME_KEY": {"*.home.example:8123"}}}
	known := []secret.Known{
		{Value: stripeKey, Name: "STRIPE_KEY", Variable: "STRIPE_KEY", Service: "stripe"},
		{Value: githubKey, Name: "GH_TOKEN", Variable: "GH_TOKEN", Service: "github"},
		{Value: botToken, Name: "BOT_TOKEN", Variable: "BOT_TOKEN", Service: "telegram"},
		{Value: googleKey, Name: "GMAIL_TOKEN", Variable: "GMAIL_TOKEN", Service: "google"},
		{Value: homeKey, Name: "HOME_KEY", Variable: "HOME_KEY"},
	}
	for _, k := range known {
		r.Environ = append(r.Environ, k.Variable+"="+k.Value)
	}
	set := secret.NewSet(known)
	r.Secrets = func() *secret.Set { return set }
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(r.Dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return r
}

// describe shows every field of the effects that is set, with /w for the reader's folder.
func describe(r Reader, effects []cik.Effect) string {
	var lines []string
	for _, e := range effects {
		line := string(e.Kind)
		for _, part := range []struct {
			shown bool
			text  string
		}{
			{e.Verb != "", ":" + e.Verb},
			{e.Service != "", " " + e.Service},
			{e.Host != "", " @" + e.Host},
			{len(e.Targets) > 0, fmt.Sprint(" ", e.Targets)},
			{e.Count != 1, fmt.Sprint(" x", e.Count)},
			{e.Amount != 0, fmt.Sprint(" ", e.Amount, e.Currency)},
			{len(e.Files) > 0, fmt.Sprint(" files", e.Files)},
			{e.Attachments, " attached"},
			{e.Sensitive, " sensitive"},
			{e.Local, " local"},
			{e.Reversible, " reversible"},
			{e.Unbounded, " unbounded"},
		} {
			if part.shown {
				line += part.text
			}
		}
		lines = append(lines, line)
	}
	return strings.ReplaceAll(strings.Join(lines, "; "), r.Dir, "/w")
}

func checkEffects(t *testing.T, r Reader, effects []cik.Effect, want string) {
	t.Helper()
	if got := describe(r, effects); got != want {
		t.Errorf("\ngot  %s\nwant %s", got, want)
	}
	if stored, _ := json.Marshal(effects); strings.Contains(string(stored), "canary") {
		t.Errorf("a secret shows in %s", stored)
	}
}

func checkList(t *testing.T, r Reader, what string, list []string, want string) {
	t.Helper()
	if got := strings.ReplaceAll(strings.Join(list, " "), r.Dir, "/w"); got != want {
		t.Errorf("%s: got %q, want %q", what, got, want)
	}
}
