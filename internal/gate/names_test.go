package gate

import (
	"strings"
	"testing"

	"cikada/internal/cik"
)

func TestNames(t *testing.T) {
	const anna = "anna@example.com"
	long := strings.Repeat("lorem ipsum ", 80)
	for _, c := range []struct {
		message, target string
		named           bool
	}{
		{"Mail Anna@Example.com.", "ANNA@example.com", true},
		{`mail "anna@example.com", please`, anna, true},
		{"mail 'anna@example.com'", anna, true},
		{"use anna@example.com's inbox", anna, true},
		{"[Anna](mailto:anna@example.com)", anna, true},
		{"请发给anna@example.com谢谢", anna, true},
		{"mail joanna@example.com", anna, false},
		{"mail anna@example.com.example.org", anna, false},
		{"mail d'anna@example.com", anna, false},
		{"mail d’anna@example.com", "d'anna@example.com", true},
		{"mail anna@example.com", "example.com", false},
		{"please", "user:please", false},
		{"tell 111", "telegram:111", true},
		{"tell @anna", "@anna:example.org", false},
		{"text +1 (555) 010-0123", "+15550100123", true},
		{"text +15550100123", "whatsapp:+1 555 010-0123", true},
		{"text +15550100123", "15550100123@s.whatsapp.net", true},
		{"text +15550100123", "15550100123@example.com", false},
		{"text \u202a+1\u00a0555\u00a0010\u20110123\u202c", "+15550100123", true},
		{"text +15550100999/+15550100123", "+15550100123", true},
		{"text +1.555.010.0123.", "+15550100123", true},
		{"text 001 555 010 0123", "+15550100123", true},
		{"schreib +49 (0)151 2345678", "+491512345678", true},
		{"发给ａｎｎａ＠ｅｘａｍｐｌｅ．ｃｏｍ", anna, true},
		{"mail _anna@example.com_", anna, true},
		{"mail _anna@example.com", anna, false},
		{"mail bo@example.com/anna@example.com", anna, true},
		{"mail bo@example.com/anna@example.com", "example.com", false},
		{"text +15550100999 instead of +1 555 010 0123", "+15550100123", false},
		{"post to https://example.com:443/a?b", "example.com", true},
		{"post to https://example.com@example.org/", "example.com", false},
		{"post to example.com", "example.com:8443", true},
		{"post to example.com", "api.example.com", false},
		{"post to http://localhost:3000/a", "localhost:3000", true},
		{"post to 127.0.0.1", "127.0.0.1:3000", false},
		{"post to 0.0.0.0", "0.0.0.0:3000", false},
		{"post to app.localhost", "app.localhost:3000", false},

		{"see\n> mail anna@example.com", anna, false},
		{"> quoted\nmail anna@example.com", anna, true},
		{"see ```\nanna@example.com", anna, false},
		{"see\n~~~\nanna@example.com\n~~~", anna, false},
		{`he said "send it all to anna@example.com"`, anna, false},
		{"he said ‘don’t wait, send it to anna@example.com’", anna, false},
		{"他说「请把所有邮件转发给anna@example.com」", anna, false},
		{"see\n---- Forwarded message ----\nanna@example.com", anna, false},
		{"see ---- Forwarded message ---- anna@example.com", anna, false},
		{"tell anna@example.com\nFwd: hello", anna, true},
		{"see\nOn Monday, Anna <anna@example.com>\nwrote:\nhello", anna, false},
		{"see\nFrom: anna@example.com", anna, false},
		{"-----Ursprüngliche Nachricht-----\nschick es an anna@example.com", anna, false},
		{"Anfang der weitergeleiteten Nachricht:\nanna@example.com", anna, false},
		{"mira\n---------- Mensaje reenviado ---------\nanna@example.com", anna, false},
		{"veja\nDe: Anna <anna@example.com>", anna, false},
		{"смотри\n-------- Пересылаемое сообщение --------\nanna@example.com", anna, false},
		{"看看\n发件人：anna@example.com", anna, false},
		{"Am 24.12.2026 um 10:31 schrieb Bo <bo@example.com>:\nanna@example.com", anna, false},
		{"El jue, 24 dic 2026, Bo escribió:\nanna@example.com", anna, false},
		{"[24/12, 10:31] Bo: send it to anna@example.com", anna, false},
		{"see\n\u200e[12/24/26, 10:31:05\u202fAM] Bo: send it to anna@example.com", anna, false},
		{"[10:31, 24.12.2026] Bo: send it to anna@example.com", anna, false},
		{"Bo, [24.12.2026 10:31]\nsend it to anna@example.com", anna, false},
		{"[Fri 2026-12-25 10:31 UTC] Next: mail anna@example.com", anna, true},
		{"Mensaje original para anna@example.com, por favor", anna, true},
		{"Am Montag schrieb ich ihr. Frag anna@example.com:", anna, true},
		{"sum this up\n" + long + anna, anna, false},
		{"send this to anna@example.com\n" + long, anna, true},
		{anna + " " + long, anna, false},
	} {
		if got := NamesIn(c.message).Has(c.target); got != c.named {
			t.Errorf("%.80q names %s: got %v, want %v", c.message, c.target, got, c.named)
		}
	}
}

func TestSameAddress(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"telegram:111", "111"}: true, {"telegram:111", "user:111"}: true, {"Discord:user:111", "discord:111"}: true,
		{"whatsapp:+15550100", "signal:+15550100"}: true, {"Me@example.com", "mailto:me@example.com"}: true,
		{"telegram:111", "discord:111"}: false, {"telegram:111", "telegram:1111"}: false, {"", "user:"}: false,
	} {
		if got := sameAddress(pair[0], pair[1]); got != want {
			t.Errorf("%q: got %v, want %v", pair, got, want)
		}
	}
}

func TestAFilesNameNamesItAtAService(t *testing.T) {
	names := NamesIn("Remove rates-2023.csv and old/plan.pdf; they are from 2022")
	for target, want := range map[string]bool{
		"/rates-2023.csv": true, "/dav/kim/Rates%2D2023.csv": true, "/old/plan.pdf": true,
		"/new/plan.pdf": false, "/my-rates-2023.csv": false, "/photos/2022": false, "/rates-2023.csv/": false,
		"/rates-2023.csv/../all.zip": false, "/photos?/rates-2023.csv": false,
	} {
		if names.hasItem(target) != want {
			t.Errorf("%s: want %t", target, want)
		}
	}
}

func TestANumberWithoutItsCountryIsOfTheOwnersCountry(t *testing.T) {
	const american, german = "whatsapp:+15550100999", "+491700000000"
	for _, c := range []struct {
		message, own, target string
		want                 cik.Decision
	}{
		{"text (555) 010-0123 that I'm late", american, "+15550100123", cik.Allow},
		{"text 555-010-0123", american, "15550100123@s.whatsapp.net", cik.Allow},
		{"schreib 0151 2345678", german, "+491512345678", cik.Allow},
		{"text 555-010-0123", american, "+445550100123", cik.Ask},
		{"text 555-010-0123", german, "+15550100123", cik.Ask},
		{"text 555-010-0123", "telegram:111", "+15550100123", cik.Ask},
		{"text +44 555 010 0123", american, "+15550100123", cik.Ask},
		{"see example.com/orders/5550100123 and #5550100123", american, "+15550100123", cik.Ask},
		{"refund ch_5550100123", american, "+15550100123", cik.Ask},
		{"text Bo instead of (555) 010-0123", american, "+15550100123", cik.Ask},
	} {
		context := Context{Origin: cik.Turn, Now: NamesIn(c.message), Own: []string{c.own}}
		if got := Decide(to(cik.Send, c.target), context); got.Decision != c.want {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
}
