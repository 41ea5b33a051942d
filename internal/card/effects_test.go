package card

import (
	"testing"

	"cikada/internal/cik"
)

func TestMoney(t *testing.T) {
	for currency, want := range map[string]string{"usd": "49.05 USD", "jpy": "4905 JPY", "idr": "49.05 IDR", "kwd": "4.905 KWD", "": "49.05 (4905 if the currency has no cents)"} {
		if got := money(cik.Effect{Amount: 4905, Currency: currency}); got != want {
			t.Errorf("%q: got %q, want %q", currency, got, want)
		}
	}
}

func TestOnlyWhatRunsLaterIsCalledSo(t *testing.T) {
	for want, effect := range map[string]cik.Effect{
		"a change in rclone (set up a remote): `backup`": {Service: "rclone", Verb: "set up a remote", Targets: []string{"backup"}},
		"a change in github (give access)":               {Service: "github", Verb: "give access"},
		"a change to what runs later: `core.hooksPath`":  {Service: "git", Verb: "change a setting", Targets: []string{"core.hooksPath"}},
		"a change to what runs later: `/h/.bashrc`":      {Targets: []string{"/h/.bashrc"}},
	} {
		effect.Kind = cik.Configure
		if got := describe(effect); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
