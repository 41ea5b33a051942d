package secret

import (
	"regexp"
	"strings"
	"sync"
)

// loginOptions stop at the shell's own signs, so that a marker never hides a command.
var loginOptions = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\b(?:curl\b[^|;&\n]*?\s(?:-[a-zA-Z]*u|--user|--proxy-user)[ =]?['"]?[^\s:'"]*:|sshpass +-p ?['"]?|mysql\w*\b[^|;&\n]*?\s-p['"]?)` +
		"([^\\s'\"$`;|&<>()\\[\\\\]{6,})")
})

// findLoginOptions finds a password that only its place on a command line gives away.
func findLoginOptions(text string) (found []Match) {
	if !strings.Contains(text, "curl ") && !strings.Contains(text, "sshpass ") && !strings.Contains(text, "mysql") {
		return nil
	}
	for _, at := range loginOptions().FindAllStringSubmatchIndex(text, -1) {
		// Manuals write "user:password".
		if value := text[at[2]:at[3]]; has(value, isDigit) && has(value, isLetter) {
			found = append(found, Match{Start: at[2], End: at[3], Label: passwordLabel})
		}
	}
	return found
}
