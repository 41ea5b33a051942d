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
	if !strings.HasPrefix(number, "+") || strings.Trim(number[1:], "0123456789 ()-") != "" {
		return address
	}
	return strings.NewReplacer(" ", "", "(", "", ")", "", "-", "").Replace(number)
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
