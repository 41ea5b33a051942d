package secret

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"math/rand/v2"
	"net/url"
	"slices"
	"strings"
	"testing"
)

func inBase64(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

func inJSON(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted)
}

func gzipped(text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = w.Write([]byte(text + strings.Repeat(" filler", 50)))
	w.Close()
	return out.String()
}

func wrapped(text string) string {
	out := ""
	for line := range slices.Chunk([]byte(text), 20) {
		out += string(line) + "\r\n"
	}
	return out
}

func TestScanSeesThroughEncodings(t *testing.T) {
	encodings := map[string]func(string) string{
		"plain":          func(s string) string { return s },
		"form":           func(s string) string { return "a=" + url.QueryEscape(s) },
		"path":           url.PathEscape,
		"URL twice":      func(s string) string { return url.PathEscape(url.PathEscape(s)) },
		"JSON":           inJSON,
		"hex":            func(s string) string { return "a" + strings.ToUpper(hex.EncodeToString([]byte(s))) },
		"base64":         inBase64,
		"base64url":      func(s string) string { return "/path/" + base64.RawURLEncoding.EncodeToString([]byte(s)) },
		"wrapped":        func(s string) string { return inJSON(wrapped(inBase64(s))) },
		"form of base64": func(s string) string { return "a=" + url.QueryEscape(inBase64(s)) },
		"gzip":           func(s string) string { return "--part\r\n\r\n" + gzipped(s) + "\r\n--part--" },
		"layers":         func(s string) string { return inJSON(wrapped(inBase64(gzipped(inJSON(s))))) },
	}
	for _, known := range []Known{
		{Value: `can/ary+ "7é"<&>???`, Name: "PASSWORD"},
		{Value: stripeKey(), Name: "STRIPE_KEY", Service: "stripe"},
		{Value: "whsec" + "_" + canary(30) + "+/" + canary(8), Name: "HOOK"},
		{Value: privateKey(), Name: "private key in ~/.ssh/id"},
	} {
		set := NewSet([]Known{known, {Value: "another-canary", Name: "OTHER"}})
		for name, encode := range encodings {
			for _, before := range []string{"", " ", "  "} {
				if got := set.Scan([]byte(encode(before + known.Value + " " + known.Value))); !slices.Equal(got, []Known{known}) {
					t.Errorf("%s as %s after %q: got %v", known.Name, name, before, got)
				}
			}
		}
	}
}

func TestScanWithoutKnownValues(t *testing.T) {
	var set *Set
	got := set.Scan([]byte(githubToken() + " " + inBase64(githubToken()) + " " + inJSON(privateKey())))
	want := []Known{{Value: githubToken(), Name: "GitHub token", Service: "github"}, {Value: privateKey(), Name: "private key"}}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	for _, ordinary := range []string{
		"password=canary77&card=4242424242424242",
		"eyJ" + canary(20) + ".eyJ" + canary(20) + "." + canary(43),
		"/f?X-Amz-Credential=AKIA" + strings.ToUpper(canary(16)) + "%2F2026",
		inBase64(noise(1 << 18)),
	} {
		if got := set.Scan([]byte(ordinary)); len(got) != 0 {
			t.Errorf("%.60q: got %v", ordinary, got)
		}
	}
}

func noise(size int) string {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	return string(data)
}

func TestSetPrefersTheNameWithAService(t *testing.T) {
	bound := Known{Value: canary(12), Name: "NOTION_KEY", Service: "notion"}
	set := NewSet([]Known{{Value: canary(12), Name: "MY_KEY"}, bound, {Name: "EMPTY"}})
	if got := set.Scan([]byte(canary(12))); !slices.Equal(got, []Known{bound}) {
		t.Errorf("got %v", got)
	}
}

func TestInflationIsBounded(t *testing.T) {
	f := inflater{budget: 4096}
	if got := len(f.inflate(strings.Repeat(gzipped(strings.Repeat("a", 1<<16)), 3))); got != 4096 {
		t.Errorf("inflated %d bytes", got)
	}
}

func TestSetRedact(t *testing.T) {
	const value = "canary/pass 7"
	set := NewSet([]Known{{Value: value, Variable: "MAIL_PASS"}})
	got := set.Redact("a " + value + " b " + url.QueryEscape(value) + " c " + githubToken())
	if want := "a [redacted MAIL_PASS] b [redacted MAIL_PASS] c [redacted GitHub token]"; got != want || set.Redact(got) != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if got := set.Redact(inBase64("u:" + value)); !strings.Contains(got, "[redacted MAIL_PASS]") {
		t.Errorf("got %q", got)
	}
	if got := (*Set)(nil).Redact(stripeKey()); got != "[redacted Stripe key]" {
		t.Errorf("got %q", got)
	}
}

func BenchmarkScan1MB(b *testing.B) {
	set := NewSet([]Known{{Value: stripeKey()}})
	for name, data := range map[string]string{
		"binary": noise(1 << 20),
		"base64": inBase64(noise(3 << 18)),
		"JSON":   inJSON(strings.Repeat("Anna wrote 100% of internal/secret/x.go, a=b+c.\n", 1<<20/48)),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				set.Scan([]byte(data))
			}
		})
	}
}
