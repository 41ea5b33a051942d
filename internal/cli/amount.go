package cli

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/currency"

	"cikada/internal/cik"
)

// parseAmount reads "49.90 EUR" into the currency's smallest unit. It guesses at no separator of thousands, and at no "$".
func parseAmount(typed string) (amount int64, code string, err error) {
	typed = strings.TrimSpace(typed)
	spelled := strings.NewReplacer("€", "EUR", "£", "GBP").Replace(typed)
	codes := strings.FieldsFunc(strings.ToUpper(spelled), func(r rune) bool { return !unicode.IsLetter(r) })
	if len(codes) == 0 || codes[0] != codes[len(codes)-1] {
		return 0, "", fmt.Errorf(`the amount %q needs one currency; give it like "50 USD"`, typed)
	}
	if _, err := currency.ParseISO(codes[0]); err != nil {
		return 0, "", fmt.Errorf("%q is no currency; give a code such as EUR or USD", codes[0])
	}
	decimals := cik.Decimals(codes[0])
	number := strings.TrimFunc(spelled, func(r rune) bool { return unicode.IsLetter(r) || r == ' ' || r == '$' })
	whole, fraction, _ := strings.Cut(strings.Replace(number, ",", ".", 1), ".")
	if len(fraction) <= min(decimals, 2) || len(fraction) == decimals && !strings.Contains(number, ",") {
		digits, err := strconv.ParseUint(whole+fraction+strings.Repeat("0", decimals-len(fraction)), 10, 53)
		if err == nil && digits > 0 {
			return int64(digits), strings.ToLower(codes[0]), nil
		}
	}
	return 0, "", fmt.Errorf(`%q is no amount; give one above zero like "1200.50 EUR", with no separator of thousands`, typed)
}
