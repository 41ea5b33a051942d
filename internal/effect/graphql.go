package effect

import (
	"encoding/json"
	"slices"
	"strings"

	"cikada/internal/shell"
)

// mutation is one act of a GraphQL document.
type mutation struct {
	name string
	// arguments have their variables filled in.
	arguments fields
}

// mutationsIn returns the mutations of a request, and whether it holds GraphQL documents that can be read.
func mutationsIn(fs fields) (mutations []mutation, isGraphQL bool) {
	documents := fs.values("query")
	isGraphQL = len(documents) > 0 && !hasUnknownName(fs)
	for _, document := range documents {
		tokens := graphTokens(document)
		isGraphQL = isGraphQL && len(tokens) > 0 && oneOf(tokens[0], "{ query mutation subscription fragment") &&
			!slices.ContainsFunc(tokens, func(token string) bool { return token[0] != '"' && !shell.Known(token) })
		mutations = append(mutations, readMutations(tokens, fs)...)
	}
	return mutations, isGraphQL
}

func isGraphQLQuery(fs fields) bool {
	mutations, isGraphQL := mutationsIn(fs)
	return isGraphQL && len(mutations) == 0
}

// graphTokens returns names, numbers, strings with their quotes, and single signs.
func graphTokens(document string) []string {
	var tokens []string
	for document != "" {
		end := 1
		switch c := document[0]; {
		case c == '#':
			if end = strings.IndexAny(document, "\r\n"); end < 0 {
				return tokens
			}
		case strings.HasPrefix(document, `"""`):
			end = closingQuote(document, `"""`, `\"""`)
		case c == '"':
			end = closingQuote(document, `"`, `\"`, `\\`)
		case isGraphNameByte(c):
			for end < len(document) && isGraphNameByte(document[end]) {
				end++
			}
		}
		if token := strings.Trim(document[:end], " \t\r\n,\uFEFF"); token != "" && token[0] != '#' {
			tokens = append(tokens, token)
		}
		document = document[end:]
	}
	return tokens
}

func isGraphNameByte(c byte) bool {
	return c == '_' || c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z' || c >= 0x80
}

// closingQuote returns the length of the string at the start of text.
func closingQuote(text, quote string, escapes ...string) int {
	for i := len(quote); i < len(text); i++ {
		if escape := slices.IndexFunc(escapes, func(e string) bool { return strings.HasPrefix(text[i:], e) }); escape >= 0 {
			i += len(escapes[escape]) - 1
		} else if strings.HasPrefix(text[i:], quote) {
			return i + len(quote)
		}
	}
	return len(text)
}

func readMutations(tokens []string, request fields) (mutations []mutation) {
	braces, parentheses, inMutation := 0, 0, false
	for i, token := range tokens {
		next := ""
		if i+1 < len(tokens) {
			next = tokens[i+1]
		}
		switch {
		case token == "(":
			parentheses++
		case token == ")":
			parentheses--
		case parentheses > 0:
		case token == "{":
			braces++
		case token == "}":
			braces--
			inMutation = inMutation && braces > 0
		case braces <= 0:
			inMutation = inMutation || token == "mutation"
		case !inMutation || braces > 1 || next == ":" || tokens[i-1] == "@" || oneOf(token, ": @ __typename"):
		case len(mutations) >= maxBatchCalls:
			return append(mutations, mutation{name: shell.Unknown})
		case token == ".":
			mutations = append(mutations, mutation{name: shell.Unknown}) // a fragment holds the acts
		case next == "(":
			mutations = append(mutations, mutation{token, readArguments(tokens[i+2:], request)})
		default:
			mutations = append(mutations, mutation{name: token})
		}
	}
	return mutations
}

func readArguments(tokens []string, request fields) (arguments fields) {
	var parents []string
	name := ""
	for i := 0; i+1 < len(tokens) && tokens[i] != ")"; i++ {
		switch token := tokens[i]; {
		case len(parents) > maxNesting || len(arguments) > maxBatchCalls:
			return append(arguments, garbled)
		case tokens[i+1] == ":":
			name, i = token, i+1
			if len(parents) > 0 {
				name = nested(parents[len(parents)-1], token)
			}
		case token == "{":
			parents = append(parents, name)
		case token == "}" && len(parents) > 0:
			name, parents = parents[len(parents)-1], parents[:len(parents)-1]
		case token == "$":
			i++
			arguments = append(arguments, variable(request, tokens[i], name)...)
		case token != "[" && token != "]":
			_ = json.Unmarshal([]byte(token), &token) // what is no plain string stays as it is written
			arguments.add(name, token)
		}
	}
	return arguments
}

// variable returns a variable's fields under an argument's name. "gh api graphql" takes variables as fields of their own.
func variable(request fields, name, argument string) (fs fields) {
	for _, f := range request {
		rest, found := strings.CutPrefix(strings.TrimPrefix(f.spelling, "variables."), name)
		if found && (rest == "" || rest[0] == '.') {
			fs.add(argument+rest, f.value)
		}
	}
	if len(fs) == 0 {
		return fields{{name: shell.Unknown}}
	}
	return fs
}
