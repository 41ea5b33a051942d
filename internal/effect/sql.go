package effect

import (
	"slices"
	"strings"

	"cikada/internal/cik"
	"cikada/internal/shell"
)

// sqlEffects reads SQL by statement. Queries, inserts and updates of chosen rows have no effect.
func sqlEffects(text string) []cik.Effect {
	var effects []cik.Effect
	statements := sqlStatements(text)
	for _, words := range statements {
		e, acts := sqlEffect(words)
		// A script that sets a table up starts by dropping it.
		rebuilds := len(e.Targets) == 1 && slices.Contains(words, "exists") && slices.ContainsFunc(statements, func(other []string) bool {
			return other[0] == "create" && slices.Contains(other[:min(len(other), 6)], e.Targets[0])
		})
		if acts && !rebuilds {
			e.Count = max(e.Count, 1)
			effects = append(effects, e)
		}
	}
	return effects
}

func sqlEffect(words []string) (cik.Effect, bool) {
	if words[0] == "with" || words[0] == "do" || words[0] == "begin" || words[0] == "explain" && slices.Contains(words, "analyze") {
		if at := slices.IndexFunc(words, func(word string) bool { return oneOf(word, "delete truncate drop") }); at >= 0 {
			words = words[at:]
		}
	}
	rest := slices.DeleteFunc(slices.Clone(words[1:]), func(word string) bool {
		return oneOf(word, "from only table database schema if exists")
	})
	if len(rest) == 0 {
		return cik.Effect{}, false
	}
	condition := words[slices.Index(words, "where")+1:]
	chosen := slices.Contains(words, "where") && !oneOf(strings.Join(condition, ""), "true 1 1=1")
	loss := cik.Effect{Kind: cik.Delete, Verb: words[0], Targets: rest[:1], Unbounded: true}
	switch words[0] {
	case "delete":
		if chosen && len(condition) == 3 && condition[0] == "id" && condition[1] == "=" && shell.Known(condition[2]) {
			loss.Targets, loss.Unbounded = []string{strings.Trim(condition[2], "'")}, false
		} else if chosen {
			loss.Verb = deleteRows
		}
		return loss, true
	case "truncate":
		return loss, true
	case "update":
		return loss, !chosen && slices.Contains(words, "set")
	case "drop":
		return loss, !oneOf(rest[0], "index view materialized function trigger temp temporary")
	case "alter":
		if at := slices.Index(words, "drop"); at >= 0 {
			return loss, at+1 < len(words) && !oneOf(words[at+1], "constraint default not index")
		}
		fallthrough
	case "create":
		return cik.Effect{Kind: cik.Configure, Verb: "give access"}, oneOf(rest[0], "user role")
	case "grant":
		return cik.Effect{Kind: cik.Configure, Verb: "give access"}, true
	case "copy":
		return cik.Effect{Kind: cik.Configure, Verb: "run on the server"}, slices.Contains(words, "program")
	}
	return cik.Effect{}, false
}

// deleteRows is the verb of a deletion that a condition limits.
const deleteRows = "delete rows"

// sqlStatements splits text into statements, and those into lower-case words. A string is one word, with its quotes.
func sqlStatements(text string) (statements [][]string) {
	var words []string
	for text += ";"; text != ""; {
		length := 1
		until := func(skip int, end string) int {
			if at := strings.Index(text[skip:], end); at >= 0 {
				return skip + at + len(end)
			}
			return max(len(text)-1, 1)
		}
		switch first := text[0]; {
		case strings.HasPrefix(text, "--"), len(words) == 0 && (first == '\\' || first == '.'):
			length = until(1, "\n") // a comment, or a command of the client
		case strings.HasPrefix(text, "/*"):
			length = until(2, "*/")
		case first == '\'':
			length = until(1, "'")
			words = append(words, text[:length])
		case first == ';':
			if len(words) > 0 {
				statements, words = append(statements, words), nil
			}
		case first == '=':
			words = append(words, "=")
		case !strings.ContainsRune(sqlSeparators, rune(first)):
			length = strings.IndexAny(text, sqlSeparators+";='")
			words = append(words, strings.ToLower(text[:length]))
		}
		text = text[length:]
	}
	return statements
}

const sqlSeparators = " \t\r\n(),\"`$"
