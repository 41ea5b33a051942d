package secret

import "strings"

func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isUpper(c byte) bool  { return 'A' <= c && c <= 'Z' }
func isLower(c byte) bool  { return 'a' <= c && c <= 'z' }
func isLetter(c byte) bool { return isLower(c) || isUpper(c) }
func isAlnum(c byte) bool  { return isLetter(c) || isDigit(c) }
func isBlank(c byte) bool  { return c == ' ' || c == '\t' }
func isSpace(c byte) bool  { return isBlank(c) || c == '\n' || c == '\r' }
func isQuote(c byte) bool  { return c == '"' || c == '\'' || c == '`' }

func isHex(c byte) bool        { return isDigit(c) || 'a' <= c && c <= 'f' || 'A' <= c && c <= 'F' }
func isUpperAlnum(c byte) bool { return isUpper(c) || isDigit(c) }
func isWord(c byte) bool       { return isAlnum(c) || c == '_' }
func isSlug(c byte) bool       { return isWord(c) || c == '-' }
func isDotted(c byte) bool     { return isSlug(c) || c == '.' }
func isPath(c byte) bool       { return isSlug(c) || c == '/' }
func isBase64(c byte) bool     { return isAlnum(c) || c == '+' || c == '/' || c == '=' }

// skip returns the first index from i on whose byte is not in class.
func skip(text string, i int, class func(byte) bool) int {
	for i < len(text) && class(text[i]) {
		i++
	}
	return i
}

// skipBack returns where the run of class that ends at i begins, going back at most limit bytes.
func skipBack(text string, i, limit int, class func(byte) bool) int {
	for stop := max(0, i-limit); i > stop && class(text[i-1]); {
		i--
	}
	return i
}

func all(text string, class func(byte) bool) bool { return skip(text, 0, class) == len(text) }

func has(text string, class func(byte) bool) bool {
	return !all(text, func(c byte) bool { return !class(c) })
}

// listed reports whether word is in a list of words that each have a space on both sides.
func listed(list, word string) bool { return strings.Contains(list, " "+word+" ") }

// words splits a name such as "botToken" or "AWS_SECRET_KEY" into lower-case words, without digits.
func words(name string) []string {
	var out []string
	for i := 0; i < len(name); {
		if !isLetter(name[i]) {
			i++
			continue
		}
		end := skip(name, i, isUpper)
		switch {
		case end-i <= 1:
			end = skip(name, end, isLower)
		case end < len(name) && isLower(name[end]):
			end-- // the K of "APIKey"
		}
		out = append(out, strings.ToLower(name[i:end]))
		i = end
	}
	return out
}
