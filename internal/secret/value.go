package secret

import (
	"slices"
	"strings"
)

// stockWords are what placeholders, defaults and remarks about a secret are made of.
const stockWords = " a an the my your our some this is in on not no to goes here me it api key keys token tokens secret" +
	" password passwd pass pwd user username access auth bot client app id value string example sample dummy fake test" +
	" placeholder change changeme changeit replace insert paste enter put add set unset todo tbd foo bar baz abc abcd" +
	" abcdef def none null nil undefined true false yes empty default required optional hidden masked redacted removed" +
	" unknown env local localhost admin root postgres mysql guest development production enabled disabled configured" +
	" stored saved expired rotated changed unchanged missing ollama lmstudio bitwarden keychain keyring vault lastpass" +
	" keepass keepassxc oauth bearer basic sk pk live ghp xoxb x xx xxx openclaw managed proxy needed actual real "

// isPlaceholder reports whether value stands for a secret, or refers to one, without being one.
func isPlaceholder(value string) bool {
	if value == "" || strings.IndexByte("<[{(", value[0]) >= 0 {
		return true
	}
	if name := strings.Trim(value, "$%"); name != value && isVariableName(name) {
		return true
	}
	lower := strings.ToLower(value)
	for _, sign := range [...]string{"${", "$(", "{{", "...", "…", "***", "•••", "xxxxx", "your_", "your-", markerPrefix[:len(markerPrefix)-1]} {
		if strings.Contains(lower, sign) {
			return true
		}
	}
	if strings.HasSuffix(value, "EXAMPLE") || strings.HasSuffix(value, "EXAMPLEKEY") {
		return true
	}
	digits := strings.Map(func(r rune) rune {
		if r < '1' || r > '9' {
			return -1
		}
		return r
	}, value)
	const counting = "123456789"
	return all(value, isDotted) && digits == counting[:min(len(digits), len(counting))] &&
		!slices.ContainsFunc(words(value), func(w string) bool { return !listed(stockWords, w) && !listed(serviceNames, w) })
}

// isVariableName accepts DB_PASSWORD and db_password, but not a password such as "uperS3cret".
func isVariableName(name string) bool {
	return all(name, isWord) && (!has(name, isLower) || !has(name, isDigit))
}

// isReference reports whether value says where a secret is: a path, URL, variable or piece of code.
func isReference(value string) bool {
	for _, prefix := range [...]string{"~/", "./", "../", "env:", "file:", "process.env", "os.environ"} {
		if strings.HasPrefix(value, prefix) {
			return true
		}
	}
	switch {
	case strings.Contains(value, "://"):
		return true
	case value[0] == '/': // base64 can begin with a slash too
		return strings.Contains(value, ".") || has(value, isBlank) || isLowerWord(strings.Split(value, "/")[1]) || !looksRandom(value)
	case strings.Contains(value, "_") && all(value, isWord) && !has(value, isLower):
		return roleOf(value) != plain
	}
	return false
}

func isLowerWord(text string) bool { return len(text) >= 3 && all(text, isLower) }

// looksRandom reports whether value changes between digits, lower and upper case more often than words do.
func looksRandom(value string) bool {
	changes := 0
	for i := 1; i < len(value); i++ {
		a, b := value[i-1], value[i]
		if isAlnum(a) && isAlnum(b) && (isDigit(a) != isDigit(b) || isLower(a) && isUpper(b)) {
			changes++
		}
	}
	if has(value, isDigit) {
		return changes >= 3 && changes*8 >= len(value)
	}
	return changes*5 >= len(value)
}

// looksReal judges a value met in prose or code, where most of what follows "password:" is not one.
func looksReal(value string, r role) bool {
	if isPlaceholder(value) || isReference(value) || isCode(value) || has(value, func(c byte) bool { return c >= 0x80 }) {
		return false
	}
	if r == token {
		isWalletAddress := strings.HasPrefix(value, "0x") && len(value) == 42
		return len(value) >= 12 && !has(value, isBlank) && !isWalletAddress &&
			(looksRandom(value) || len(value) >= 16 && has(value, isDigit) && has(value, isLetter))
	}
	isDate := len(value) == len("2006-01-02") && value[4] == '-' && value[7] == '-'
	hasSymbol := strings.ContainsAny(strings.TrimRight(value, "!?"), "!@#$%^&*+=?")
	return len(value) >= 6 && !isDate && (has(value, isDigit) || hasSymbol || looksRandom(value) || len(value) >= 16 && all(value, isLetter))
}

// isCode recognises a call, an index or a field: getpass(), env["KEY"], config.db_password.
func isCode(value string) bool {
	end := skip(value, 0, isDotted)
	if end < len(value) {
		return value[end] == '(' || value[end] == '['
	}
	return strings.Contains(value, ".") && (!has(value, isDigit) || roleOf(value) != plain)
}

// minKnown is the length below which a value would turn up in harmless data by chance.
const minKnown = 8

// worthWatching judges the value of a secret name in the owner's own settings, where most such values are real.
func worthWatching(value string, r role) bool {
	if len(value) < minKnown || isPlaceholder(value) || isReference(value) {
		return false
	}
	if r == ambiguous {
		return len(value) >= 20 && looksRandom(value) && !has(value, isSpace)
	}
	isSingleWord := all(value[1:], isLower) || all(value, isUpper)
	return len(value) >= 14 || !isSingleWord && !all(value, isDigit)
}
