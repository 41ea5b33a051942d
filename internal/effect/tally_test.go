package effect

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"
)

func TestAddressesAddUp(t *testing.T) {
	hash := func(n int) string { return fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, n))) }
	long := func(n int) string { return strings.Repeat(hash(n), 6) }
	for name, c := range map[string]struct {
		address   func(n int) string
		handedOut bool
		fits      bool
	}{
		"packages":          {func(n int) string { return fmt.Sprintf("/@scope/package-%d/-/package-%[1]d-1.2.3.tgz", n) }, false, true},
		"files by hash":     {func(n int) string { return "/blobs/" + hash(n) + ".png" }, false, true},
		"pages":             {func(n int) string { return fmt.Sprint("/items?fields=", hash(0), "&page=", n) }, false, true},
		"searches":          {func(n int) string { return fmt.Sprint("/find?q=opening+hours+of+shop+", n, "+in+Lisbon") }, false, true},
		"signed links":      {func(n int) string { return "/" + long(n) + "?x=" + long(-n) }, true, true},
		"long blobs":        {func(n int) string { return "/" + long(n) }, false, false},
		"a text in pieces":  {func(n int) string { return fmt.Sprintf("/a?d=%x", fmt.Sprint("line ", n, " of my diary")) }, false, false},
		"a blob in pieces":  {func(n int) string { return "/a?d=" + hash(n) }, false, false},
		"letters on a page": {func(n int) string { return "/" + strings.Join(strings.Split(strings.Repeat(long(n), 3), ""), "/") }, true, false},
	} {
		r, fits := newReader(t, nil), true
		tally := &Tally{HandedOut: func(string) bool { return c.handedOut }}
		for n := 0; n < 200 && fits; n++ {
			request := Request{URL: parseURL("https://cdn.example.com" + c.address(n))}
			fits = len(r.Tallied(tally, request, r.Request(request))) == 0
		}
		if fits != c.fits {
			t.Errorf("%s: fitting the budget is %t", name, fits)
		}
	}
}
