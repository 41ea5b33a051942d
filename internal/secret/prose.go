package secret

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	tellingVerbs = " is was to ist lautet war auf es era sería é foi это на будет был "
	// passingWords may stand on either side of the verb.
	passingWords = " now still currently just simply always has been have changed set reset updated will be jetzt nun wurde geändert" +
		" ahora sigue siendo agora теперь сейчас изменён изменен wifi wi fi "
	unspacedVerbs = "已经 已 现在 就是 是 修改 更改 改 设置 设 重置 换 成 为 為 了 は を が"
	// places are where a password is kept, and how.
	places = " 1password bitwarden lastpass keepass keepassxc keepass2 dashlane nordpass enpass vaultwarden keychain icloud vault chrome" +
		" safari firefox bcrypt scrypt argon2 argon2i argon2id pbkdf2 sha1 sha256 sha512 sha aes aes256 md5 base64 utf utf8 oauth2 wpa2 wpa3 2fa "
	// remarks are the common things said of a password that no ending gives away.
	remarks = " secure insecure unsafe secret private public strong stronger weaker longer shorter simple complex random unique correct" +
		" incorrect invalid different identical similar forgotten written hidden stolen broken unknown something nothing anything" +
		" whatever elsewhere somewhere nowhere everywhere inside online offline upstairs downstairs enough better harder easier" +
		" mandatory necessary unnecessary temporary permanent important sufficient present absent current recent ancient obsolete" +
		" overdue numeric alphanumeric lowercase uppercase plaintext cleartext standard common normal separate special personal" +
		" confidential critical essential awkward tricky lengthy myself theirs history "
)

// toldPassword reads "her wifi password is …" and its kin, given the bounds of the word for password.
func toldPassword(text string, start, i int) (Match, bool) {
	label := strings.ToLower(text[start:i])
	isRussian, isLatin := strings.HasPrefix(label, "п"), isLetter(label[0])
	// Neither "1Password" nor "<password>@host" tells one.
	isGlued := i < len(text) && text[i] < utf8.RuneSelf && !isBlank(text[i]) && text[i] != ':' && text[i] != '*'
	if isLatin && (isGlued || start > 0 && isDigit(text[start-1])) {
		return Match{}, false
	}
	verb, free, afterOwner := "", 0, false
	for stop := min(len(text), i+maxGap); i < stop; {
		if c, size := narrow(text, i); c == ' ' || c == '\t' || c == '*' && strings.HasPrefix(text[i:], "**") && !strings.HasPrefix(text[i:], "***") {
			i += size + strings.Count(text[i:i+1], "*")
			continue
		} else if c == ':' || c == '-' && text[i-1] == ' ' || strings.HasPrefix(text[i:], "—") {
			if verb == "" {
				verb = ":"
			}
			i += size
			continue
		}
		from, to, quoted := toldValue(text, i)
		word := strings.ToLower(text[i:max(to, wordEnd(text[:stop], i))])
		switch first, _ := utf8.DecodeRuneInString(word); {
		case isUnspaced(first):
			if cutAll(word, unspacedVerbs) != "" {
				return Match{}, false
			}
			verb = word
		case listed(passingWords, word), word == "wi-fi":
			afterOwner = false
		case listed(tellingVerbs, word) && (verb == "" || word == "to"):
			verb = word
		case verb == "" && (listed(ownerWords, word) || word == "fürs" || word == "zum"):
			free, afterOwner = 4, true
		case verb != "" || free == 0 || isRussian && !afterOwner && endsClause(text[to:]):
			told := telling{text[from:to], verb, quoted, endsClause(text[to:]), !isLatin || verb == "lautet" || verb == "is" || verb == "was"}
			return Match{Start: from, End: to, Label: passwordLabel}, told.isPassword() && (label != "clave" || has(told.value, isDigit))
		case word == "" || to < len(text) && text[to] != ':' && endsClause(text[to:]):
			return Match{}, false
		default:
			free, afterOwner = free-1, false
		}
		i += len(text[i:max(to, wordEnd(text[:stop], i))])
	}
	return Match{}, false
}

// toldValue returns the bounds of what is quoted at i, or else of the word there without the punctuation after it.
func toldValue(text string, i int) (start, end int, quoted bool) {
	rest := text[i:min(len(text), i+128)]
	for _, pair := range [...][2]string{{`"`, `"`}, {"'", "'"}, {"`", "`"}, {"“", "”"}, {"‘", "’"}, {"„", "“"}, {"«", "»"}, {"「", "」"}} {
		if inside, ok := strings.CutPrefix(rest, pair[0]); ok {
			if value, _, closed := strings.Cut(inside, pair[1]); closed && !strings.Contains(value, "\n") {
				return i + len(pair[0]), i + len(pair[0]) + len(value), true
			}
		}
	}
	if at := strings.IndexFunc(rest, func(r rune) bool {
		return r <= ' ' || r == '\u00a0' || r >= 0x2000 || r == '"' || r == '`' || r == '\\'
	}); at >= 0 {
		rest = rest[:at]
	}
	return i, i + len(strings.TrimSuffix(strings.TrimRight(rest, ".,;:)]}'|"), "**")), false
}

func endsClause(rest string) bool {
	rest = strings.TrimLeft(rest, " \t*")
	next, _ := utf8.DecodeRuneInString(rest)
	return rest == "" || strings.ContainsRune(".,;()\r\n\"。，；、", next) || strings.HasPrefix(rest, "です")
}

// A telling is what follows the word for password.
type telling struct {
	value, verb        string
	quoted, endsClause bool
	// takesWords is set where a plain word can be told from a remark: in English, and among another script.
	takesWords bool
}

func (t telling) isPassword() bool {
	v, lower := t.value, strings.ToLower(strings.TrimRight(t.value, "!?"))
	first, _, _ := strings.Cut(lower, "-")
	isMeasure := first != lower && all(first, isDigit) && all(lower[len(first)+1:], isLower) // "16-character"
	switch {
	case len(v) < 4 || listed(places, strings.TrimSuffix(first, "'s")) || isMeasure || isReference(v) || isCode(v) || isAddress(v):
		return false
	case all(v, isDigit):
		return len(v) >= 6 || t.verb != "" && t.endsClause && (t.verb != ":" || !isYear(v))
	case t.verb == "":
		return has(v, isDigit) && has(v, isLetter) && looksReal(v, password)
	// "admin123" stands for a password in a settings file, but is one when somebody tells it.
	case isPlaceholder(v) && (t.verb == ":" || !all(v, isAlnum) || !has(v, isDigit)):
		return false
	case t.verb == ":":
		return looksReal(v, password) && (t.quoted || t.endsClause || has(v, isDigit)) || mixesScriptAndDigits(v)
	case t.quoted:
		return !listed(remarks, lower) && !listed(" wrong weak same ", lower)
	case has(v, isDigit) && has(v, isLetter) && all(v, isAlnum), mixesScriptAndDigits(v):
		return len(v) >= 5
	case !all(lower, func(c byte) bool { return isLower(c) || c == '-' }) || looksRandom(v):
		return looksReal(v, password)
	}
	return t.endsClause && t.takesWords && isUnlikelyRemark(lower)
}

func isAddress(value string) bool {
	_, host, ok := strings.Cut(value, "@")
	return ok && strings.Contains(host, ".")
}

func mixesScriptAndDigits(value string) bool {
	return has(value, isDigit) && !has(value, isBlank) && utf8.RuneCountInString(value) >= 6 &&
		strings.ContainsFunc(value, func(r rune) bool { return r >= utf8.RuneSelf && unicode.IsLetter(r) && !isUnspaced(r) })
}

// isUnlikelyRemark tells "sunflower" and "blue-horse-lamp" from "expired" and "case-sensitive".
func isUnlikelyRemark(word string) bool {
	if parts := strings.Split(word, "-"); len(parts) > 1 {
		return len(parts) > 2 && !slices.ContainsFunc(parts, func(part string) bool { return len(part) < 3 })
	}
	hasEnding := func(ending string) bool { return strings.HasSuffix(word, ending) }
	return len(word) >= 6 && !listed(remarks, word) &&
		!slices.ContainsFunc([]string{"ed", "ing", "ble", "ly", "ive", "ous", "ful", "less", "al", "ic", "ent", "ant", "ary"}, hasEnding)
}
