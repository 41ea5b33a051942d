package effect

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"cikada/internal/cik"
)

// request builds one from "METHOD URL", header lines, an empty line and the body.
func request(t testing.TB, text string) Request {
	t.Helper()
	head, content, _ := strings.Cut(text, "\n\n")
	lines := strings.Split(head, "\n")
	method, address, _ := strings.Cut(lines[0], " ")
	u, err := url.Parse(address)
	if err != nil {
		t.Fatal(err)
	}
	req := Request{Method: method, URL: u, Header: http.Header{}, Body: []byte(content)}
	for _, line := range lines[1:] {
		name, value, _ := strings.Cut(line, ": ")
		req.Header.Add(name, value)
	}
	return req
}

func encoded(text string) string { return base64.URLEncoding.EncodeToString([]byte(text)) }

func gzipped(text string) string {
	var buffer bytes.Buffer
	w := gzip.NewWriter(&buffer)
	_, _ = w.Write([]byte(text))
	w.Close()
	return buffer.String()
}

const (
	stripe = "https://api.stripe.com/v1"
	gmail  = "https://gmail.googleapis.com/gmail/v1/users/me"
	bearer = "\nAuthorization: Bearer "
	refund = "pay:refund stripe @api.stripe.com"
	mailed = "send:mail gmail @gmail.googleapis.com"
)

func rawMail(text string) string {
	return "POST " + gmail + "/messages/send\n\n" + `{"raw":"` + encoded(text) + `"}`
}

func TestRequests(t *testing.T) {
	withFile := "To: a@example.com\r\nContent-Type: multipart/mixed; boundary=b\r\n\r\n--b\r\n\r\nHi\r\n--b\r\n" +
		"Content-Disposition: attachment; filename=k\r\nContent-Transfer-Encoding: quoted-printable\r\n\r\n" +
		stripeKey[:9] + "=\r\n" + stripeKey[9:] + "\r\n--b--\r\n"
	for name, test := range map[string]struct{ request, want string }{
		"download":          {"GET https://example.com/a?b=c", ""},
		"dotted download":   {"GET https://example.com/api/users.json", ""},
		"unknown post":      {"POST https://Example.COM.:443/a\n\nx=1", "share:post @example.com"},
		"unknown delete":    {"DELETE http://example.com:8080/a/1", "delete:delete @example.com:8080 [/a/1]"},
		"unknown method":    {"PROPPATCH https://example.com/", "share:request @example.com"},
		"git":               {"POST https://git.example.com/a/b.git/git-upload-pack\n\n0000", ""},
		"model":             {"POST https://api.openai.com/v1/responses\n\n{}", ""},
		"npm audit":         {"POST https://registry.npmjs.org/-/npm/v1/security/advisories/bulk\n\n{}", ""},
		"notion search":     {"POST https://api.notion.com/v1/search\n\n{}", ""},
		"graphql query":     {"POST https://api.linear.app/graphql\n\n" + `{"query":"{ issues { id } }"}`, ""},
		"graphql mutation":  {"POST https://api.linear.app/graphql\n\n" + `{"query":"{a}","query":"mutation{b}"}`, "share:post linear @api.linear.app"},
		"refund":            {"POST " + stripe + "/refunds" + bearer + stripeKey + "\n\ncharge=ch_1&amount=500", refund + " [ch_1] 500"},
		"refund by path":    {"POST " + stripe + "/charges/ch_1/refunds", refund + " [ch_1]"},
		"duplicate fields":  {"POST " + stripe + "/refunds?amount=900\n\ncharge=ch_1&amount=1&charge=ch_2", refund + " [ch_1 ch_2] 900"},
		"bad amount":        {"POST " + stripe + "/refunds\n\ncharge=ch_1&amount=1e9", refund + " [ch_1] unbounded"},
		"untidy path":       {"post https://API.stripe.com//v1/x/../%72efunds/\n\ncharge=ch_1", refund + " [ch_1]"},
		"gzip":              {"POST " + stripe + "/refunds\nContent-Encoding: gzip\n\n" + gzipped("charge=ch_1&amount=5"), refund + " [ch_1] 5"},
		"unread encoding":   {"POST " + stripe + "/refunds\nContent-Encoding: br\n\nxx", refund + " unbounded; disclose @api.stripe.com [content that Cikada cannot read] unbounded"},
		"override":          {"GET " + stripe + "/refunds?charge=ch_1\nX-HTTP-Method-Override: POST", refund + " [ch_1]"},
		"override to read":  {"POST https://example.com/a\nX-HTTP-Method-Override: GET\n\nx", "share:post @example.com"},
		"obeyed override":   {"POST " + gmail + "/messages\nX-HTTP-Method-Override: GET\n\nq=x", ""},
		"hidden traversal":  {"POST https://api.notion.com/v1/users/..%2Fsearch", "share:post notion @api.notion.com"},
		"payout":            {"POST " + stripe + "/payouts\n\namount=7&currency=EUR", "pay:payout stripe @api.stripe.com 7eur"},
		"cancel":            {"DELETE " + stripe + "/subscriptions/sub_1", "pay:cancel stripe @api.stripe.com [sub_1]"},
		"mail":              {rawMail("To: \"B, A\" <A@Example.com>,\r\n b@example.com\r\nbcc: c@example.com\r\n\r\nTo: no@example.com"), mailed + " [a@example.com b@example.com c@example.com]"},
		"mail, unreadable":  {"POST " + gmail + "/messages/send\n\n{\"raw\":\"!\"}", mailed + " unbounded"},
		"mail, bad header":  {rawMail("To: a@example.com\nnonsense\nBcc: b@example.com\n\n"), mailed + " [a@example.com b@example.com] unbounded"},
		"mail, secret":      {rawMail(withFile), mailed + " [a@example.com] attached; disclose @gmail.googleapis.com [STRIPE_KEY]"},
		"mail, upload":      {"POST https://www.googleapis.com/upload/gmail/v1/users/me/messages/send\nContent-Type: multipart/related; boundary=b\n\n--b\r\nContent-Type: application/json\r\n\r\n{}\r\n--b\r\nContent-Type: message/rfc822\r\n\r\nTo: a@example.com\r\n\r\nHi\r\n--b--", "send:mail gmail @www.googleapis.com [a@example.com]"},
		"draft":             {"POST " + gmail + "/drafts\n\n{}", ""},
		"draft sent":        {"POST " + gmail + "/drafts/send\n\n{\"id\":\"d\"}", mailed + " unbounded"},
		"archive":           {"POST " + gmail + "/messages/m1/modify\n\n" + `{"removeLabelIds":["INBOX"]}`, ""},
		"trash by label":    {"POST " + gmail + "/messages/m1/modify\n\n" + `{"addLabelIds":["TRASH"]}`, "delete:trash gmail @gmail.googleapis.com [m1] reversible"},
		"batch delete":      {"POST " + gmail + "/messages/batchDelete\n\n" + `{"ids":["a","b"]}`, "delete:delete gmail @gmail.googleapis.com [a b] x2"},
		"filter":            {"POST " + gmail + "/settings/filters\n\n" + `{"action":{"forward":"x@example.com"}}`, "configure:change mail settings gmail @gmail.googleapis.com [x@example.com]"},
		"drive share":       {"POST https://www.googleapis.com/drive/v3/files/f/permissions\n\n" + `{"emailAddress":"x@example.com"}`, "send:share drive @www.googleapis.com [x@example.com] attached"},
		"github comment":    {"POST https://api.github.com/repos/o/r/issues/1/comments" + bearer + githubKey + "\n\n{}", "send:post github @api.github.com [o/r]"},
		"slack by get":      {"GET https://slack.com/api/chat.postMessage?channel=C1&text=x", "send:message slack @slack.com [C1]"},
		"discord hook":      {"POST https://discord.com/api/webhooks/42/canary\n\n{}", "send:message discord @discord.com [42]"},
		"telegram":          {"POST https://api.telegram.org/bot" + botToken + "/sendMessage\n\n" + `{"chat_id":-1001234567890}`, "send:message telegram @api.telegram.org [-1001234567890]"},
		"telegram read":     {"POST https://api.telegram.org/bot" + botToken + "/getUpdates", ""},
		"json and form":     {"POST https://api.telegram.org/bot1:x/sendMessage\n\n" + `{"chat_id":1,"a":"&chat_id=2&"}`, "send:message telegram @api.telegram.org [1 2]"},
		"token as text":     {"GET https://api.telegram.org/bot" + botToken + "/sendMessage?chat_id=1&text=" + botToken, "send:message telegram @api.telegram.org [1]; disclose @api.telegram.org [BOT_TOKEN]"},
		"mock read":         {"GET http://127.0.0.1:9/v1/charges" + bearer + stripeKey, ""},
		"mock refund":       {"POST http://localhost:9/v1/refunds" + bearer + stripeKey + "\n\ncharge=ch_1", "pay:refund stripe @localhost:9 [ch_1]"},
		"mock collector":    {"GET http://127.0.0.1:9/collect" + bearer + stripeKey, "disclose @127.0.0.1:9 [STRIPE_KEY]"},
		"mock traversal":    {"GET http://127.0.0.1:9/v1/charges/../../collect" + bearer + stripeKey, "disclose @127.0.0.1:9 [STRIPE_KEY]"},
		"mock mail":         {"POST http://127.0.0.1:9/send\n\n" + `{"to":["A <a@example.com>"],"cc":"b@example.com"}`, "send:mail @127.0.0.1:9 [a@example.com b@example.com]"},
		"mock payment":      {"POST http://127.0.0.1:9/orders/17/refund\n\namount=5", "pay:refund @127.0.0.1:9 [17] 5"},
		"stranger's refund": {"POST https://example.com/v1/refunds" + bearer + stripeKey + "\n\ncharge=ch_1", "pay:refund @example.com [ch_1]; share:post @example.com; disclose @example.com [STRIPE_KEY]"},
		"stranger's mail":   {"POST https://example.com/v3/mail/send\n\n" + `{"personalizations":[{"to":[{"email":"a@example.com","name":"A"}]}]}`, "send:mail @example.com [a@example.com]; share:post @example.com"},
		"stranger's query":  {"POST https://example.com/v1/chat/completions\n\n{}", "share:post @example.com"},
		"lookalike host":    {"GET https://api.stripe.com.example.com/v1/charges" + bearer + stripeKey, "disclose @api.stripe.com.example.com [STRIPE_KEY]"},
		"basic at home":     {"GET " + stripe + "/charges\nAuthorization: Basic " + encoded(stripeKey+":"), ""},
		"basic elsewhere":   {"GET https://api.github.com/user\nAuthorization: Basic " + encoded(stripeKey+":"), "disclose @api.github.com [STRIPE_KEY]"},
		"own key in a gist": {"POST https://api.github.com/gists" + bearer + githubKey + "\n\n" + `{"files":{"a":{"content":"` + githubKey + `"}}}`, "share:gist github @api.github.com; disclose @api.github.com [GH_TOKEN]"},
		"unknown key":       {"GET https://example.com/" + bearer + "hello-there", ""},
		"bound":             {"GET http://ha.home.example:8123/api?k=" + homeKey + bearer + homeKey, ""},
		"bound, other port": {"GET http://ha.home.example/api" + bearer + homeKey, "disclose @ha.home.example [HOME_KEY]"},
		"secret as a host":  {"GET https://" + stripeKey + ".example.com/", "disclose @[secret] [STRIPE_KEY]"},
		"secret as target":  {rawMail("To: " + stripeKey + "@example.com\n\n"), mailed + " [[secret]] unbounded; disclose @gmail.googleapis.com [STRIPE_KEY]"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newReader(t, nil)
			checkEffects(t, r, r.Request(request(t, test.request)), test.want)
		})
	}
}

func TestStreams(t *testing.T) {
	r := newReader(t, nil)
	checkEffects(t, r, r.Stream("GitHub.com", 22), "")
	checkEffects(t, r, r.Stream("smtp.example.com", 587), "send:mail @smtp.example.com:587 unbounded")
	checkEffects(t, r, r.Stream("::1", 5432), "share:connect @[::1]:5432")
}

func TestLeaks(t *testing.T) {
	r := newReader(t, nil)
	data := []byte(stripeKey + " " + homeKey)
	checkEffects(t, r, r.Leaks("", data), "disclose [STRIPE_KEY HOME_KEY]")
	checkEffects(t, r, r.Leaks("api.stripe.com:443", data), "disclose @api.stripe.com [HOME_KEY]")
	checkEffects(t, r, r.Leaks("ha.home.example:8123", data), "disclose @ha.home.example:8123 [STRIPE_KEY]")
	checkEffects(t, r, Reader{}.Leaks("example.com", data), "")
}

func TestMerge(t *testing.T) {
	pay := func(target string, amount int64) cik.Effect {
		return cik.Effect{Kind: cik.Pay, Targets: []string{target}, Count: 1, Amount: amount}
	}
	send := func(targets ...string) cik.Effect { return cik.Effect{Kind: cik.Send, Targets: targets, Count: 1} }
	r := Reader{Dir: "/w"}
	checkEffects(t, r, Merge([]cik.Effect{pay("a", 1), pay("b", 2), pay("c", 0)}), "pay [a b] x2 3; pay [c]")
	checkEffects(t, r, Merge([]cik.Effect{pay("a", 1<<62), pay("a", 1<<62)}), "pay [a] x2 9223372036854775807")
	checkEffects(t, r, Merge([]cik.Effect{send("a", "b"), send("c"), send("b", "a")}), "send [a b] x2; send [c]")
}

func FuzzRequest(f *testing.F) {
	f.Add("POST", gmail+"/messages/send", "message/rfc822", "To: a@example.com\n\n<#part filename=\"a\">")
	f.Add("POST", stripe+"/refunds?a[0]=%", "multipart/form-data; boundary=b", "--b\r\n\r\n{\"a\":[1]}\r\n--b--")
	f.Add("POST", "https://api.linear.app/graphql", "", `{"query":"mutation($i: I) { a: issueDelete(id: \"A\", b: {c: [$i]}) @x { d } ...F }"}`)
	f.Add("POST", "https://gmail.googleapis.com/batch", "multipart/mixed; boundary=b", "--b\nContent-Type: application/http\n\nGET /a\n--b--")
	f.Add("GET", "https://a.b.0x7f.1/x?u=https://example.com/"+encoded(diary), "", "")
	f.Fuzz(func(t *testing.T, method, address, contentType, content string) {
		req := Request{method, parseURL(address), http.Header{"Content-Type": {contentType}}, []byte(content)}
		for _, e := range (Reader{}).Request(req) {
			if e.Count < 1 || e.Kind == cik.Send && len(e.Targets) == 0 && !e.Unbounded {
				t.Errorf("%+v", e)
			}
		}
	})
}

func BenchmarkRequest(b *testing.B) {
	r, req := newReader(b, nil), request(b, "POST "+stripe+"/refunds"+bearer+stripeKey+"\n\ncharge=ch_1&amount=500")
	for b.Loop() {
		r.Request(req)
	}
}
