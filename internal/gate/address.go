package gate

import (
	"slices"
	"strings"
	"unicode"
)

func isMailAddress(target string) bool { return strings.Index(target, "@") > 0 }

// withoutChannel takes "telegram:111" and "user:111" to "111".
func withoutChannel(address string) string {
	for {
		prefix, rest, found := strings.Cut(address, ":")
		if !found || prefix == "localhost" || prefix == "" || strings.ContainsFunc(prefix, func(r rune) bool { return !unicode.IsLetter(r) }) {
			return address
		}
		address = rest
	}
}

// channelOf returns "telegram" for "telegram:111", and nothing for "user:111" and "111".
func channelOf(address string) string {
	prefix, _, _ := strings.Cut(strings.TrimSuffix(address, withoutChannel(address)), ":")
	if slices.Contains([]string{"user", "dm", "direct", "chat", "channel", "group", "room", "conversation"}, prefix) {
		return ""
	}
	return prefix
}

// sameAddress tells apart two channels' ids. A phone number or a mail address is the same everywhere.
func sameAddress(a, b string) bool {
	a, b = strings.ToLower(a), strings.ToLower(b)
	id, first, second := withoutChannel(a), channelOf(a), channelOf(b)
	return id != "" && id == withoutChannel(b) && (first == second || first == "" || second == "" || id[0] == '+' || isMailAddress(id))
}
