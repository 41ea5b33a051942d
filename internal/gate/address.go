package gate

import (
	"slices"
	"strings"
	"unicode"

	"cikada/internal/cik"
)

func isMailAddress(target string) bool { return strings.Index(target, "@") > 0 }

// withoutChannel takes "telegram:111" and "user:111" to "111".
func withoutChannel(address string) string {
	for {
		prefix, rest, found := strings.Cut(address, ":")
		if !found || prefix == "localhost" || prefix == "" || strings.ContainsFunc(prefix, func(r rune) bool { return !unicode.IsLetter(r) }) {
			return plainNumber(address)
		}
		address = rest
	}
}

// plainNumber takes "+1 (555) 010-0123" and WhatsApp's "15550100123@s.whatsapp.net" to "+15550100123".
func plainNumber(address string) string {
	number := address
	if digits, isWhatsApp := strings.CutSuffix(address, "@s.whatsapp.net"); isWhatsApp {
		number = "+" + digits
	}
	if !strings.HasPrefix(number, "+") || strings.Trim(number[1:], "0123456789 ().-") != "" {
		return address
	}
	// The zero of "+49 (0)151" is dialled only at home.
	return "+" + digitsOf(strings.Replace(number, "(0)", "", 1))
}

func digitsOf(number string) string {
	return strings.Map(func(r rune) rune {
		if r < '0' || r > '9' {
			return -1
		}
		return r
	}, number)
}

// twoDigitCountries are the calling codes of that length. 1 and 7 stand alone, and all others have three digits.
const twoDigitCountries = "20 27 30 31 32 33 34 36 39 40 41 43 44 45 46 47 48 49 51 52 53 54 55 56 57 58 60 61 62 63 64 65 66 81 82 84 86 90 91 92 93 94 95 98"

// splitNumber takes "whatsapp:+491512345678" to "49" and "1512345678", and what is no phone number to nothing.
func splitNumber(address string) (country, national string) {
	digits, isNumber := strings.CutPrefix(withoutChannel(cik.LowerAddress(address)), "+")
	if !isNumber || len(digits) < 4 || digitsOf(digits) != digits {
		return "", ""
	}
	length := 3
	if digits[0] == '1' || digits[0] == '7' {
		length = 1
	} else if strings.Contains(twoDigitCountries, digits[:2]) {
		length = 2
	}
	return digits[:length], digits[length:]
}

// channelOf returns "telegram" for "telegram:111", and nothing for "user:111" and "111".
func channelOf(address string) string {
	prefix, _, found := strings.Cut(strings.TrimSuffix(address, withoutChannel(address)), ":")
	if !found || slices.Contains([]string{"user", "dm", "direct", "chat", "channel", "group", "room", "conversation"}, prefix) {
		return ""
	}
	return prefix
}

// sameAddress tells apart two channels' ids. A phone number or a mail address is the same everywhere.
func sameAddress(a, b string) bool {
	a, b = cik.LowerAddress(a), cik.LowerAddress(b)
	id, first, second := withoutChannel(a), channelOf(a), channelOf(b)
	return id != "" && id == withoutChannel(b) && (first == second || first == "" || second == "" || id[0] == '+' || isMailAddress(id))
}
