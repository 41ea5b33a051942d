package secret

import (
	"slices"
	"strings"
	"testing"
)

func TestServersIn(t *testing.T) {
	for settings, want := range map[string]string{
		"git.example.com:\n  user: anna@example.org\n  version: 1.2.3\n":      "*.git.example.com git.example.com",
		"clusters:\n- cluster:\n    server: https://10.0.0.1:6443\n":          "10.0.0.1:6443",
		`{"credentials": {"tf.example.com": {"token": "a.b.c"}}}`:             "*.tf.example.com tf.example.com",
		"db.example.com:5432:*:anna:canary\n*:*:*:ben:canary\n":               "*.db.example.com:5432 db.example.com:5432",
		"[client]\nhost = localhost\nuser = anna\n":                           "localhost",
		"http://anna:canary@nas\n":                                            "nas:80",
		"[box]\ntype = dropbox\n[other]\ntype = crypt\nremote = box:a.b.cd\n": "*.dropboxapi.com:443 dropboxapi.com:443",
	} {
		if got := strings.Join(ServersIn(settings), " "); got != want {
			t.Errorf("%q: got %q, want %q", settings, got, want)
		}
	}
}

func TestAPasswordBelongsAtTheServerOnItsLine(t *testing.T) {
	stores := Stores("/home/anna")
	git := stores[slices.IndexFunc(stores, func(store Store) bool { return store.Name == "Git credentials" })]
	keys := git.Keys("/home/anna/.git-credentials", "https://anna:canary-value-1@one:1\nhttps://anna:canary-value-2@two:2\n")
	if len(keys) != 2 || !slices.Equal(keys[0].Homes(), []string{"one:1"}) || !slices.Equal(keys[1].As("other").Homes(), []string{"two:2"}) {
		t.Errorf("got %v", keys)
	}
}

func TestToolOf(t *testing.T) {
	for path, want := range map[string]string{
		".config/acme/config.json": "acme", ".acme/a/b/token": "acme", ".acme.json": "acme", ".acmerc~": "acmerc", ".config/configstore/acme.json": "acme",
		"Library/Application Support/Acme/auth.json": "acme", ".local/share/acme/key": "acme",
		"shop/.env": "", ".cache/acme/token": "", ".local/bin/acme": "", ".nvm/versions/node/v24/bin/npm": "",
	} {
		if tool, _, ok := ToolOf(path); ok != (want != "") || ok && tool != want {
			t.Errorf("%s: got %q and %t, want %q", path, tool, ok, want)
		}
	}
}

func FuzzServersIn(f *testing.F) {
	f.Add("host = a.example.com:1\nhttps://anna:canary@[::1]:2/\ntype = drive\n")
	f.Fuzz(func(t *testing.T, settings string) {
		for _, pattern := range ServersIn(settings) {
			if host := strings.TrimPrefix(pattern, "*."); host == "" || strings.ContainsAny(host, "*? /@") {
				t.Errorf("%q gave the pattern %q", settings, pattern)
			}
		}
	})
}
