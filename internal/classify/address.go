package classify

import (
	"net/netip"
	"strings"
)

// maxAddress bounds the look ahead from each word.
const maxAddress = 256

func isLiteralByte(c byte) bool {
	return c > ' ' && c < 0x7f && strings.IndexByte(`"<>()[]{},;|`, c) < 0
}

// literalAt reads what is no word of any language: an address, an amount of money, a path or a file name.
func literalAt(text string) (length int, tags tag) {
	for length < min(len(text), maxAddress) && isLiteralByte(text[length]) {
		length++
	}
	word := strings.TrimRight(text[:length], ".:!?'_")
	switch {
	case len(word) < 2:
		return 0, 0
	case word[0] == '$' && isDigit(word[1]):
		return len(word), money
	case isAddress(word):
		return len(word), address
	case strings.Contains(word, ".env"), strings.Contains(word, ".ssh"), strings.Contains(word, ".aws"), word == "openclaw.json":
		return len(word), sensitive
	case word[0] == '/', strings.Count(word, "/") > 1, isFileName(word):
		return len(word), other
	}
	return 0, 0
}

func isAddress(word string) bool {
	if scheme, rest, ok := strings.Cut(word, "://"); ok {
		return scheme != "file" && scheme != "op" && rest != ""
	}
	if user, host, ok := strings.Cut(word, "@"); ok {
		return len(host) >= 3 && (user == "" || strings.ContainsAny(host, ".:"))
	}
	digits := 0
	for i := range len(word) {
		if isDigit(word[i]) {
			digits++
		}
	}
	isPhone := word[0] == '+' && digits > 0 && isDigit(word[1])
	isAccount := digits >= 9 && (digits >= len(word)-2 && !strings.Contains(word[1:], "-") || strings.HasPrefix(word, "0x")) ||
		strings.HasPrefix(word, "acct_") || strings.HasPrefix(word, "bc1")
	return isPhone || isAccount || isHost(word)
}

func isHost(word string) bool {
	const domains = " com net org io dev app ai co me xyz info biz cloud site online top tech link example test invalid" +
		" de ru cn jp br es pt uk fr eu us ch at nl "
	host := word[:strings.IndexAny(word+"/", "/:")]
	dot := strings.LastIndexByte(host, '.')
	if dot <= 0 {
		return false
	}
	_, err := netip.ParseAddr(host)
	return err == nil || strings.Contains(domains, " "+host[dot+1:]+" ")
}

func isFileName(word string) bool {
	dot := strings.LastIndexByte(word, '.')
	return dot > 0 && len(word)-dot <= len(".json")
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
