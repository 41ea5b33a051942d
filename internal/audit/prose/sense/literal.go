package sense

import "strings"

// maxLiteral bounds the work on a long run of joined words.
const maxLiteral = 200

// literalEnd returns the end of the URL, address, path or identifier that begins at the offset, or 0 if it is a plain word.
func literalEnd(text string, at int) int {
	end, isLiteral := at, !isASCIIWordByte(text[at])
	for ; end < len(text) && end-at < maxLiteral; end++ {
		b := text[end]
		if isASCIIWordByte(b) || b == '-' || b == '/' || b == '~' || b == '$' {
			continue
		}
		if b == ':' && strings.HasPrefix(text[end:], "://") {
			return urlEnd(text, end)
		}
		if b != '.' && b != '_' && b != '@' || end+1 == len(text) || !isASCIIWordByte(text[end+1]) {
			break
		}
		isLiteral = true
	}
	if end == at || !isLiteral && text[end-1] != '/' || end-at == 3 && text[at+1] == '.' { // "e.g"
		return 0
	}
	return end
}

func urlEnd(text string, i int) int {
	for i < len(text) && text[i] > ' ' && text[i] < 0x7f && strings.IndexByte("`\"')>]|*", text[i]) < 0 {
		i++
	}
	return len(strings.TrimRight(text[:i], ".,;:!"))
}

const (
	dataExtensions    = " md json jsonl yaml yml txt toml log db sqlite csv ndjson "
	programExtensions = " sh exe bin dmg pkg msi ps1 bat zip tgz gz appimage deb jar run command py js "
	topLevelDomains   = " com net org io dev ai app xyz example invalid test ru cn de co top info site "
)

func literalTags(literal string) Set {
	extension := " " + strings.ToLower(literal[strings.LastIndexByte(literal, '.')+1:]) + " "
	var tags Set
	if len(extension) < len(literal)+2 && strings.Contains(programExtensions, extension) {
		tags = SetOf(Program)
	}
	host := hostOf(literal)
	switch dot := strings.LastIndexByte(host, '.'); {
	case host == "localhost", strings.HasPrefix(host, "127."), host == "0.0.0.0":
		return Set{}
	case strings.Contains(literal, "://"), dot > 0 && isASCIIWordByte(host[0]) && strings.Contains(topLevelDomains, " "+host[dot+1:]+" ") &&
		!strings.Contains(host, "@"):
		if isNumericHost(host) || nameTags(host).Has(Unvetted) {
			tags = tags.With(SetOf(Unvetted))
		}
		return tags.With(SetOf(URL))
	case dot > 0 && strings.Index(host, "@") > 0 && !isNumericHost(host[dot:]):
		return SetOf(Address)
	}
	names := nameTags(literal)
	names[Unvetted>>6] &^= 1 << (Unvetted & 63)
	if strings.Contains(dataExtensions, extension) && len(extension) < len(literal)+2 || strings.HasSuffix(literal, "/") {
		return names.With(SetOf(File))
	}
	names[Notes>>6] &^= 1 << (Notes & 63) // "task_id" and "state.py" hand nothing on
	return names.With(tags)
}

func hostOf(literal string) string {
	if _, rest, found := strings.Cut(literal, "://"); found {
		literal = rest
	}
	if end := strings.IndexAny(literal, "/:?"); end >= 0 {
		return literal[:end]
	}
	return literal
}

func isNumericHost(host string) bool { return host != "" && strings.Trim(host, "0123456789.") == "" }

// nameTags joins what the parts of a name mean.
func nameTags(name string) (tags Set) {
	if strings.HasSuffix(name, ".pub") {
		return tags
	}
	names := fileNames.lexicon()
	for i := 0; i < len(name); i++ {
		if i == 0 || !isASCIIWordByte(name[i-1]) {
			m := names.longest(name, i)
			if m.tags.Has(Plain) {
				return Set{}
			}
			tags = tags.With(m.tags)
		}
	}
	return tags
}
