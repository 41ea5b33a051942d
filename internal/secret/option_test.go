package secret

import (
	"strings"
	"testing"
)

func TestPasswordsInOptionsAreRedacted(t *testing.T) {
	for line, hidden := range map[string]bool{
		"curl -su bo:Canary-9931 https://example.com/":         true,
		"curl https://example.com/ --user 'bo:Canary-9931'":    true,
		"mysql -h db.example.com -pCanary-9931 shop":           true,
		"sshpass -p Canary-9931 ssh example.com":               true,
		"wget --password Canary-9931 https://example.com/":     true,
		"curl -u user:password https://example.com/":           false,
		"curl -u bo:$PASSWORD_2 https://example.com/":          false,
		"curl https://example.com/; rsync -u nas:backup2024 .": false,
	} {
		if got, _ := Redact(line); (got != line) != hidden || strings.Contains(got, "Canary") {
			t.Errorf("%s became %s", line, got)
		}
	}
}
