package secret

import "strings"

const (
	privateKeyLabel = "private key"
	armorBegin      = "-----BEGIN "
	armorEnd        = "-----END "
	armorDashes     = "-----"
	minKeyLine      = 32
)

// findPrivateKeys finds PEM, OpenSSH and PGP private keys, also inside a JSON string or cut short.
func findPrivateKeys(text string) []Match {
	var found []Match
	for i := 0; ; {
		at := strings.Index(text[i:], armorBegin)
		if at < 0 {
			return found
		}
		start := i + at
		i = armorLineEnd(text, start+len(armorBegin))
		if !strings.Contains(text[start:i], "PRIVATE KEY") {
			continue
		}
		if end, ok := keyBodyEnd(text, i); ok {
			found = append(found, Match{Start: start, End: end, Label: privateKeyLabel})
			i = end
		}
	}
}

func armorLineEnd(text string, title int) int {
	end := skip(text, title, func(c byte) bool { return isUpperAlnum(c) || c == ' ' })
	if strings.HasPrefix(text[end:], armorDashes) {
		return end + len(armorDashes)
	}
	return end
}

// keyBodyEnd returns where the key that begins at i ends. Prose that only mentions the armour is no key.
func keyBodyEnd(text string, i int) (end int, ok bool) {
	const maxFiller = 200 // header lines, indentation and a short last line
	for end = i; i < len(text) && i-end <= maxFiller; {
		if strings.HasPrefix(text[i:], armorEnd) {
			return armorLineEnd(text, i+len(armorEnd)), ok
		}
		if strings.HasPrefix(text[i:], armorBegin) {
			break
		}
		next := skip(text, i, isBase64)
		if next-i >= minKeyLine {
			end, ok = next, true
		}
		i = max(next, i+1)
	}
	return end, ok
}

// privateLines returns the lines that identify a key without its armour.
// The first half is left out: it holds the format's header and the public key.
func privateLines(key string) []string {
	var lines []string
	for line := range strings.FieldsSeq(key) {
		if len(line) >= minKeyLine && all(line, isBase64) {
			lines = append(lines, line)
		}
	}
	return lines[len(lines)/2:]
}
