package cik

import (
	"slices"
	"strings"
)

// Decimals is how many digits a currency's smallest unit lies behind the point. It follows Stripe, whose requests give
// amounts in that unit, and not everyday use, in which the rupiah and the Colombian peso have no cents.
func Decimals(currency string) int {
	switch currency = strings.ToLower(currency); {
	case slices.Contains(strings.Fields("bif clp djf gnf jpy kmf krw mga pyg rwf ugx vnd vuv xaf xof xpf"), currency):
		return 0
	case slices.Contains(strings.Fields("bhd jod kwd omr tnd"), currency):
		return 3
	}
	return 2
}
