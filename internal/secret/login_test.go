package secret

import (
	"encoding/base64"
	"strings"
	"testing"
)

func TestMaskLogins(t *testing.T) {
	encode := func(plain string) string { return base64.StdEncoding.EncodeToString([]byte(plain)) }
	for _, c := range []struct{ name, content, want string }{
		{".netrc", "machine a.example login anna password one\nmachine b.example\n login password\n password \"t w\\\"o\"\ndefault password three\n",
			"machine a.example login anna password <one a.example>\nmachine b.example\n login password\n password <t w\"o b.example>\ndefault password <three >\n"},
		{".npmrc", "fund=false\n//a.example:8443/npm/:_authToken=one\r\n//b.example/:_authToken=${KEY}\n", "fund=false\n//a.example:8443/npm/:_authToken=<one a.example:8443>\r\n//b.example/:_authToken=${KEY}\n"},
		{".npmrc", "//a.example/:_auth=\"" + encode("anna:one") + "\"\n//b.example/:_password=" + encode("two"),
			"//a.example/:_auth=\"" + encode("anna:<one a.example>") + "\"\n//b.example/:_password=" + encode("<two b.example>")},
		{".pypirc", "[pypi]\npassword = one\n[mine]\npassword: two\nrepository = https://a.example/up\n",
			"[pypi]\npassword = <one upload.pypi.org>\n[mine]\npassword: <two a.example>\nrepository = https://a.example/up\n"},
		{"pip.conf", "[global]\nindex-url = https://anna:o%40ne@a.example/simple\n", "[global]\nindex-url = https://anna:<o@ne a.example>@a.example/simple\n"},
		{"pip.conf", "index-url = https://canary0Q7wX3mZp9LkD2vRt@a.example/\nextra-index-url = https://anna@b.example/\n",
			"index-url = https://<canary0Q7wX3mZp9LkD2vRt a.example>@a.example/\nextra-index-url = https://anna@b.example/\n"},
		{".yarnrc.yml", "npmAuthIdent: \"anna:one\"\n", "npmAuthIdent: \"anna:<one registry.npmjs.org,registry.yarnpkg.com>\"\n"},
		{".npmrc", "", ""},
	} {
		got := MaskLogins(c.name, c.content, func(l Login) string { return "<" + l.Value + " " + strings.Join(l.Hosts, ",") + ">" })
		if got != c.want {
			t.Errorf("%s is\n%q, want\n%q", c.name, got, c.want)
		}
	}
}
