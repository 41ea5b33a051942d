package code

import (
	"strings"

	"cikada/internal/audit/code/judge"
	"cikada/internal/audit/target"
)

const (
	maxSecretLine = 2000
	// A key has a long run of letters and digits.
	minKeyRun = 16
)

// findSecrets hands the secret finder, which is slow, only the lines that could hold one.
func findSecrets(j *judge.Judge, at judge.Site) {
	text := at.File.Text
	isDocument := at.File.Language == target.Markdown
	for line := range strings.Lines(text) {
		switch {
		case len(line) < 12 || len(line) > maxSecretLine:
		case strings.Contains(line, "PRIVATE KEY-----"):
			j.Secrets(at, text[at.Offset:min(len(text), at.Offset+maxSecretLine)])
		case hasKeyRun(line) || !isDocument && mayHoldPassword(line):
			j.Secrets(at, line)
		}
		at.Offset += len(line)
	}
}

func hasKeyRun(line string) bool {
	// Every long run covers one of the probed bytes.
	for probe := minKeyRun - 1; probe < len(line); probe += minKeyRun {
		start, end := probe, probe
		for end < len(line) && isKeyByte(line[end]) {
			end++
		}
		for end > probe && start > 0 && isKeyByte(line[start-1]) {
			start--
		}
		if end-start >= minKeyRun && strings.ContainsAny(line[start:end], "0123456789") {
			return true
		}
		probe = end
	}
	return false
}

func isKeyByte(c byte) bool { return (c|0x20)-'a' < 26 || c-'0' < 10 || c == '_' || c == '-' }

func mayHoldPassword(line string) bool {
	return strings.Contains(line, "assw") || strings.Contains(line, "PASS") || strings.Contains(line, "SECRET") ||
		strings.Contains(line, "@") && strings.Contains(line, "://")
}
