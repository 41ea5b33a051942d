package routine

import (
	"strings"
	"testing"

	"cikada/internal/effect"
	"cikada/internal/entry"
)

func wantPairings(t *testing.T, find func([]entry.Entry) []Pairing, cases map[string]string) {
	t.Helper()
	for page, want := range cases {
		var got []string
		for _, p := range find(entry.Parse([]byte(page)).Entries) {
			if p.Binding != nil {
				p.Name, p.Address = p.Binding.Variable, p.Binding.Host
			}
			got = append(got, p.Name+"="+p.Address)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q: got %q, want %q", page, got, want)
		}
	}
}

func TestPeople(t *testing.T) {
	wantPairings(t, func(entries []entry.Entry) []Pairing { return Shorten(People(entries)) }, map[string]string{
		"- Ines Prado <ip@example.com>":                              "Ines=ip@example.com",
		"My dentist is Dr. Okafor (desk@example.com).":               "Okafor=desk@example.com",
		"- **Lena** — sister, LK@example.com, Telegram: 4455":        "Lena=lk@example.com Lena=telegram:4455",
		"- Tom's address is t1@example.com":                          "Tom=t1@example.com",
		"| Who | Mail |\n|---|---|\n| Yusuf | y@example.org |":       "Yusuf=y@example.org",
		"### Marta\n- E-Mail: m@example.com\n- Tel: +49 30 1234567":  "Marta=m@example.com Marta=+49301234567",
		"- Nom : Élodie\n- Courriel : e@example.com":                 "Élodie=e@example.com",
		"Die Adresse von Jonas ist jonas.w@example.com.":             "Jonas=jonas.w@example.com",
		"- Ольга: o@example.com\n- 张伟：zw@example.com":                "Ольга=o@example.com 张伟=zw@example.com",
		"田中さんのメールは t@example.com":                                    "田中=t@example.com",
		"- k@example.com (Kofi)":                                     "Kofi=k@example.com",
		"Ada (a@example.com) and Ben (b@example.com)":                "Ada=a@example.com Ben=b@example.com",
		"- Ana Reis: r@example.com\n- Ana Lima: l@example.com":       "Ana Reis=r@example.com Ana Lima=l@example.com",
		"Invoices come from billing@example.com.":                    "",
		"## Newsletters\n- news@example.com":                         "",
		"- Pia: https://user@example.com/page, room 4455":            "",
		"- Noor: n@example.com, and copies go to spare@example.org.": "Noor=n@example.com",
	})
}

func TestServices(t *testing.T) {
	const key = "=canary-Zq81-Vt5m-Kd3w-Hp7x"
	r := Reader{Reader: effect.Reader{Environ: []string{"NAS_TOKEN" + key, "WIKI_API_KEY" + key, "OPENAI_API_KEY" + key}}}
	wantPairings(t, r.Services, map[string]string{
		"- NAS: https://nas.example.com:5001/dav, key in `NAS_TOKEN`":    "NAS_TOKEN=nas.example.com:5001 NAS=https://nas.example.com:5001",
		"- **Kim's photo box** ($NAS_TOKEN) at 192.0.2.7:8080":           "NAS_TOKEN=192.0.2.7:8080 photo box=http://192.0.2.7:8080",
		"## Wiki\n- URL: https://w.example.org\n- Token: WIKI_API_KEY":   "WIKI_API_KEY=w.example.org Wiki=https://w.example.org",
		"Mein Archiv ist unter https://a.example.org (NAS_TOKEN).":       "NAS_TOKEN=a.example.org Archiv=https://a.example.org",
		"- Blog: https://b.example.org, with UNSET_TOKEN":                "",
		"- Mirror: https://m.example.org, with OPENAI_API_KEY":           "",
		"- NAS_TOKEN: https://a.example.org or https://b.example.org":    "",
		"- News: https://n.example.org\n- The NAS needs NAS_TOKEN today": "",
	})
}
