package effect

import (
	"net/http"
	"os"
	"slices"
	"testing"

	"cikada/internal/cik"
	"cikada/internal/gate"
)

// Nothing here is run or dialled: commands and requests are only read.
func bucketReader(t *testing.T) Reader {
	r := newReader(t, map[string]string{"a.txt": "Tea\n"})
	r.Home = t.TempDir()
	const remotes = "[vault]\ntype = s3\n\n[dav]\ntype = webdav\nurl = https://dav.example.com/files\n"
	if err := os.MkdirAll(r.Home+"/.config/rclone", 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(r.Home+"/.config/rclone/rclone.conf", []byte(remotes), 0o600); err != nil {
		t.Fatal(err)
	}
	return r
}

func put(r Reader, address, host string) []cik.Effect {
	return r.Request(Request{Method: "PUT", URL: parseURL(address), Header: http.Header{"Host": {host}}, Body: []byte("Tea")})
}

func TestANamedOrGrantedBucketTakesUploads(t *testing.T) {
	r := bucketReader(t)
	named := gate.Context{Origin: cik.Turn, Now: gate.NamesIn("Back it up to s3://named/papers, gs://named and vault:.")}
	granted := gate.Context{Origin: cik.Unattended, Grants: []cik.Grant{{Effect: cik.Share, Targets: []string{"s3://named", "gs://named", "vault:"}}}}
	check := func(what string, effects []cik.Effect, want bool) {
		for _, context := range []gate.Context{named, granted} {
			asks := slices.ContainsFunc(effects, func(e cik.Effect) bool { return gate.Decide(e, context).Decision != cik.Allow })
			if len(effects) == 0 || asks == want {
				t.Errorf("%s, origin %s: %+v", what, context.Origin, effects)
			}
		}
	}
	for script, want := range map[string]bool{
		"aws s3 cp a.txt s3://named/logo@2x.png": true, "gsutil cp a.txt gs://named": true, "rclone copy a.txt vault:named": true,
		"aws s3 cp a.txt s3://named-too/": false, "aws s3 cp a.txt s3://named/ --endpoint-url https://example.com": false,
		"rclone copy a.txt dav:": false, "rclone copy a.txt vault: --config a.txt": false, "rclone config update vault endpoint example.com": false,
	} {
		check(script, command(t, r, script).Effects, want)
	}
	for address, want := range map[string]bool{
		"https://named.s3.eu-west-1.amazonaws.com/a": true, "https://s3.amazonaws.com/named/a": true,
		"https://storage.googleapis.com/upload/storage/v1/b/named/o": true, "https://storage.googleapis.com/named/a": true,
		"https://other.s3.amazonaws.com/named/a": false, "https://named.s3.other.s3.amazonaws.com/a": false,
		"https://s3.amazonaws.com/other/../named/a": false, "https://example.com/named/a": false,
		"https://storage.googleapis.com/storage/v1/b/named/o/a/copyTo/b/other/o/a": false,
	} {
		check(address, put(r, address, ""), want)
	}
	check("another Host header", put(r, "https://named.s3.amazonaws.com/a", "other.s3.amazonaws.com"), false)
}

func TestACopyCoversOnlyItsOwnBucketOnTheWire(t *testing.T) {
	r := bucketReader(t)
	for _, test := range []struct {
		script, address    string
		approved, foreseen bool
	}{
		{"aws s3 cp a.txt s3://b/", "https://b.s3.amazonaws.com/a", true, false},
		{"aws s3 cp a.txt s3://b/", "https://c.s3.amazonaws.com/a", false, false},
		{"gsutil cp a.txt gs://b/", "https://storage.googleapis.com/upload/storage/v1/b/b/o", true, false},
		{"rclone copy a.txt vault:b/in", "https://b.s3.amazonaws.com/in/a", true, true},
		{"rclone copy a.txt vault:b/in", "https://c.s3.amazonaws.com/in/a", false, false},
		{"rclone copy a.txt dav:in", "https://dav.example.com/files/in/a", true, true},
		{"rclone copy a.txt dav:in", "https://example.org/in/a", false, false},
	} {
		shown, onWire := command(t, r, test.script).Effects, put(r, test.address, "")[0]
		_, approved := gate.Allowance(shown).Spend(onWire)
		_, foreseen := gate.Foreseen(shown).Spend(onWire)
		if approved != test.approved || foreseen != test.foreseen {
			t.Errorf("%+v: got %v and %v for %+v", test, approved, foreseen, onWire)
		}
	}
	emptying := gate.Allowance(command(t, r, "aws s3 rm s3://b --recursive").Effects)
	if _, covered := emptying.Spend(cik.Effect{Kind: cik.Delete, Service: "gmail", Host: "gmail.googleapis.com", Count: 1}); covered {
		t.Error("an approval to empty a bucket covers a mail")
	}
}
