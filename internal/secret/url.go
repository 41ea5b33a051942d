package secret

import "strings"

// findURLPasswords finds the password in scheme://user:password@host.
func findURLPasswords(text string) []Match {
	var found []Match
	for i := 0; ; {
		at := strings.Index(text[i:], "://")
		if at < 0 {
			return found
		}
		start := i + at + len("://")
		i = tokenEnd(text, start, func(c byte) bool { return !isSpace(c) && !strings.ContainsRune("/?#\"`<>\\", rune(c)) })
		authority := text[start:i]
		colon, host := strings.IndexByte(authority, ':'), strings.LastIndexByte(authority, '@')
		if colon < 0 || host < colon {
			continue
		}
		user, password := authority[:colon], authority[colon+1:host]
		// In "http://host:8080,anna@example.com" the colon belongs to a port.
		isPort := strings.ContainsAny(password, ",;|") && isDigit(password[0])
		if len(password) >= 4 && password != user && !isPort && !isPlaceholder(password) {
			found = append(found, Match{start + colon + 1, start + host, passwordLabel, serviceIn(authority[host:])})
		}
	}
}
