package effect

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func homeWith(t *testing.T, files map[string]string) string {
	t.Helper()
	home := t.TempDir()
	for name, content := range files {
		path := filepath.Join(home, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return home
}

func TestOwnersFilesAddAndReplace(t *testing.T) {
	r := workspace(t)
	var err error
	r.Custom, err = LoadCustom(homeWith(t, map[string]string{
		"commands/pager.toml":   "valued = '--to'\n[[rule]]\nmatch = ['page']\nkind = 'send'\nverb = 'page'\ntargets = ['--to']\n",
		"commands/docker.toml":  "",
		"commands/postbox.toml": "same_as = 'mail'\n",
		"commands/README":       "not data",
		"services/shop.toml":    "hosts = ['shop.example.com']\n[[rule]]\nmatch = ['POST /baskets/{id}/done']\nkind = 'pay'\nverb = 'order'\ntargets = ['{id}']\n",
		"services/stripe.toml":  "hosts = ['api.stripe.com']\n[[rule]]\nmatch = ['POST /v1/refunds']\nkind = 'query'\n",
	}))
	if err != nil {
		t.Fatal(err)
	}
	for script, want := range map[string]string{
		`pager page --to anna; pager list`:                     "send:page [anna]",
		`docker run x`:                                         "",
		`postbox a@example.com`:                                "send:mail mail [a@example.com]",
		`curl -X POST https://shop.example.com/baskets/7/done`: "pay:order shop @shop.example.com [7]",
		`curl https://api.stripe.com/v1/refunds -d charge=c`:   "",
	} {
		checkEffects(t, r, command(t, r, script).Effects, want)
	}
}

func TestABadFileIsNamedWithItsLine(t *testing.T) {
	const good = "[[rule]]\nmatch = ['GET /a']\nkind = 'query'\n"
	for _, test := range []struct{ file, content, want string }{
		{"commands/a.toml", "valued = '-a'\nvalued = \n", "line 2"},
		{"commands/a.toml", good + "target = ['x']\n", `line 4: unknown key "rule.target"`},
		{"commands/a.toml", good + "[[rule]]\nmatch = ['b']\nkind = 'sned'\n", `line 4: the kind "sned"`},
		{"commands/a.toml", "[[rule]]\nkind = 'send'\n", "line 1: the rule has no match"},
		{"commands/a.toml", "[[rule]]\nmatch = ['[a']\nkind = 'send'\n", `line 1: "[a" is not a valid pattern`},
		{"commands/a.toml", good + "targets = ['--to']\n", "line 1: --to is not listed in valued"},
		{"commands/a.toml", good + "targets = ['{id}']\n", "line 1: no match captures {id}"},
		{"commands/a.toml", "\nsame_as = 'a'\n", "line 2: same_as"},
		{"services/a.toml", "\n[[rule]]\nmatch = ['/a']\nkind = 'pay'\n", `line 2: "/a" is not a method and a path`},
		{"services/a.toml", "hosts = 1\n", "line 1"},
	} {
		_, err := LoadCustom(homeWith(t, map[string]string{test.file: test.content}))
		if want := test.file + ", " + test.want; err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", test.content, err, want)
		}
	}
}
