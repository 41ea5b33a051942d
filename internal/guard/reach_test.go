package guard

import (
	"errors"
	"fmt"
	"maps"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"cikada/internal/effect"
)

func TestWhichAddressesAreAskedAbout(t *testing.T) {
	addresses := map[string]string{"home.example.com": "192.168.1.7", "mirror.example.com": "10.0.0.9"}
	around := neighbourhood{
		chosen:      []string{"home.example.com:8123", "mirror.example.com:443", "*.lab.example.com", "192.168.1.40"},
		isWellKnown: func(name string) bool { return name == "registry.example.org" },
		isAgents:    func(to netip.AddrPort) bool { return to.String() == "192.168.1.2:3000" },
		resolve: func(host string) []netip.Addr {
			address, _ := netip.ParseAddr(addresses[host])
			return []netip.Addr{address}
		},
	}
	for _, c := range []struct{ to, name, asked string }{
		{"203.0.113.5:443", "", ""},
		{"127.0.0.1:8080", "", ""},
		{"[::1]:8080", "", ""},
		{"[64:ff9b::203.0.113.5]:443", "", ""},
		{"192.168.1.1:80", "", "192.168.1.1"},
		{"10.1.2.3:8080", "public.example.com", "10.1.2.3:8080"},
		{"169.254.1.1:80", "", "169.254.1.1"},
		{"100.101.1.1:22", "", "100.101.1.1:22"},
		{"[fd00::1]:443", "", "fd00::1"},
		{"[fe80::1]:81", "", "[fe80::1]:81"},
		{"[64:ff9b::10.0.0.1]:443", "", "64:ff9b::a00:1"},
		{"[2002:a00:1::]:443", "", "2002:a00:1::"},
		{"192.168.1.7:8123", "", ""},
		{"192.168.1.7:22", "home.example.com", "192.168.1.7:22"},
		{"192.168.1.40:22", "", ""},
		{"10.0.0.9:443", "", ""},
		{"10.0.0.8:9000", "pi.lab.example.com", ""},
		{"10.0.0.8:443", "registry.example.org", ""},
		{"10.0.0.8:22", "registry.example.org", "10.0.0.8:22"},
		{"192.168.1.2:3000", "", ""},
	} {
		asked := ""
		for _, e := range around.effectsOf(netip.MustParseAddrPort(c.to), []string{c.name}) {
			asked += e.Host
		}
		if asked != c.asked {
			t.Errorf("%s as %q: asked about %q, want %q", c.to, c.name, asked, c.asked)
		}
	}
	if names := namesIn("10.0.0.8 Registry.example.org mirror # old\n10.0.0.80 other\n", netip.MustParseAddr("10.0.0.8")); fmt.Sprint(names) != "[registry.example.org mirror]" {
		t.Errorf("the hosts file gives %v", names)
	}
}

// newGuard makes a home with some files.
func newGuard(t testing.TB, files map[string]string) *Guard {
	home := t.TempDir()
	for name, content := range files {
		path := filepath.Join(home, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	g, err := Create(Setting{UserHome: home, Home: filepath.Join(home, ".cikada"), Binary: filepath.Join(home, "cikada")})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { g.Close() })
	return g
}

func TestOnlyTheOwnersSettingsChooseServers(t *testing.T) {
	g := newGuard(t, map[string]string{
		".npmrc":                       "registry=https://npm.example.com/\n//npm.example.com/:_authToken=${NPM_TOKEN}\n# registry=https://old.example.com\n",
		".config/pip/pip.conf":         "[global]\nextra-index-url =\n  http://10.0.0.9:3141/simple\n",
		".config/go/env":               "GOPROXY=https://go.example.com,direct\n",
		".config/himalaya/config.toml": "backend.host = \"imap.example.com\"\nemail = \"me@example.net\"\n",
		"project/pip.conf":             "index-url = https://agents.example.com\n",
	})
	chosen := g.scene(nil).ownersChoices([]string{"PIP_INDEX_URL=https://me:canary@pip.example.com/simple", "SMTP_HOST=smtp.example.com",
		"PIP_CONFIG_FILE=" + filepath.Join(g.UserHome, "project/pip.conf"), "EMAIL_TO=anna@example.org"})
	for host, wanted := range map[string]bool{"npm.example.com:443": true, "10.0.0.9:3141": true, "go.example.com:443": true, "pip.example.com:443": true,
		"10.0.0.9:22": false, "old.example.com:443": false, "agents.example.com:443": false} {
		if effect.IsAmong(host, chosen.registries) != wanted {
			t.Errorf("%s: a registry is %t, but the registries are %v", host, wanted, chosen.registries)
		}
	}
	if got := slices.Concat(chosen.bindings["NPM_TOKEN"], chosen.bindings["PIP_INDEX_URL"]); fmt.Sprint(got) != "[npm.example.com:443 pip.example.com:443]" {
		t.Errorf("the credentials are bound to %v", got)
	}
	if got := slices.Sorted(maps.Keys(chosen.mailWords)); fmt.Sprint(got) != "[imap.example.com smtp.example.com]" {
		t.Errorf("the mail servers are %v", got)
	}
}
