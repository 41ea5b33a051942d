package shell

import "strings"

// Quote returns word as one word of a POSIX shell script. The word may hold any byte but NUL.
func Quote(word string) string {
	if word != "" && !strings.ContainsFunc(word, needsQuotes) && !isReserved(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

func needsQuotes(r rune) bool {
	isAlphanumeric := 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
	return !isAlphanumeric && !strings.ContainsRune("_-./:,@+", r)
}

// isReserved reports whether word, left bare at the start of a command, would be syntax.
func isReserved(word string) bool {
	switch word {
	case "case", "coproc", "do", "done", "elif", "else", "esac", "fi", "for", "function",
		"if", "in", "select", "then", "time", "until", "while":
		return true
	}
	return false
}
