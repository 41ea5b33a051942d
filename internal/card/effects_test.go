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
