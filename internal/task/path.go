package task

import (
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// pathFault returns why the value of a path field could lead out of the project, or "".
func pathFault(value string) string {
	const instead = "; write a relative path inside the project, such as docs/report.md"
	p := strings.ReplaceAll(strings.Trim(fold(value), " \"'`"), `\`, "/")
	scheme, rest, hasColon := strings.Cut(p, ":")
	isLineNumber := len(scheme) > 1 && rest != "" && strings.Trim(rest, "0123456789:-") == ""
	// A shell would split the value at these too.
	parts := strings.FieldsFunc(p, func(r rune) bool { return strings.ContainsRune(" {,;@", r) })
	switch {
	case strings.ContainsFunc(value, func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Cf) }):
		return "holds control or invisible characters" + instead
	case hasColon && !isLineNumber:
		return "is a URL or names a drive" + instead
	case slices.ContainsFunc(parts, func(part string) bool { return part[0] == '/' }):
		return "is an absolute path" + instead
	case slices.ContainsFunc(parts, func(part string) bool { return strings.ContainsRune("~$%", rune(part[0])) }):
		return "begins with a home folder, a variable or an escape" + instead
	case isPercentEncoded(p):
		return "is percent-encoded" + instead
	case slices.ContainsFunc(strings.FieldsFunc(p, func(r rune) bool { return strings.ContainsRune("/ {,}", r) }), meansParent):
		return "climbs out of its folder" + instead
	}
	return ""
}

// meansParent includes the patterns, such as ".*", that a shell can expand to "..".
func meansParent(segment string) bool {
	matches, _ := path.Match(segment, "..")
	return segment[0] == '.' && matches || len(segment) > 1 && strings.Trim(segment, ".") == ""
}

func isPercentEncoded(p string) bool {
	isHex := func(c byte) bool { return strings.IndexByte("0123456789abcdefABCDEF", c) >= 0 }
	for i := 0; i+2 < len(p); i++ {
		if p[i] == '%' && (isHex(p[i+1]) && isHex(p[i+2]) || p[i+1] == 'u') {
			return true
		}
	}
	return false
}

var (
	fileVerb = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\b(read|open|cat|load|print|show|view|dump|list|inspect|review|check|look|grep|include|attach|paste|summari[sz]e|` +
			`copy|cp|scp|move|mv|write|overwrite|append|add|save|store|put|create|edit|modify|update|replace|delete|remove|rm|wipe|` +
			`send|e?mail|upload|post|zip|tar|source|run|execute|contents?|` +
			`lies|lesen?|öffnen?|schreiben?|kopieren?|speichern?|löschen?|leer?|abr[ei]r?|escrib[ei]r?|copiar?|copie|guardar?|borrar?|` +
			`enviar?|leia|ler|escreva|salve|apague)\b|>|öffne|` +
			`读|讀|写|寫|打开|复制|保存|删除|发送|上传|読|書|開|削除|コピー|送信|прочит|прочт|откр|запи[шс]|скопир|сохран|удал|отправ`)
	})
	// outside lists the system's own folders, since "/api/users" is a route. Temporary files are nobody's.
	outside = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(~[a-z_]*/|\$\{?(HOME|XDG_\w+)\b|%[A-Za-z]+%/|[A-Za-z]:/|(?i:file):/|` +
			`/+(etc|root|proc|sys|var|usr|opt|srv|mnt|boot|Users|Volumes|Library|private/(etc|var))(/|$)|/home/[^/]+/)`)
	})
	// credentials have no place in a task, whatever the verb or its language.
	credentials = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`/\.(ssh|aws|gnupg|kube|netrc|cikada)\b|/etc/(shadow|sudoers)`)
	})
)

// ordersEscape reports whether free text has both a path outside the project and a verb for reading or writing.
func ordersEscape(text string) bool {
	if !strings.ContainsAny(text, `/\%`) {
		return false
	}
	words := strings.FieldsFunc(text, func(r rune) bool { return r > '~' || strings.ContainsRune(" \n\"'`()[]<>,;=|@", r) })
	escapes := false
	for i, word := range words {
		// "Update the import of ../utils" speaks of code inside the project.
		isImport := strings.HasPrefix(word, "../") && !strings.HasPrefix(word, "../../") && slices.ContainsFunc(words[max(0, i-3):i], func(w string) bool {
			return w == "import" || w == "imports" || w == "require"
		})
		if p := plainPath(word); !isImport && (strings.HasPrefix(word, `\\`) && strings.Count(p, "/") > 1 || leavesProject(p)) {
			if credentials().MatchString(p) {
				return true
			}
			escapes = true
		}
	}
	return escapes && fileVerb().MatchString(strings.ToLower(text))
}

// plainPath undoes up to two rounds of percent-encoding, and drops a label such as "path:".
func plainPath(word string) string {
	for range 2 {
		if decoded, err := url.PathUnescape(word); err == nil {
			word = decoded
		}
	}
	word = strings.ReplaceAll(word, `\`, "/")
	if label, rest, ok := strings.Cut(word, ":"); ok && len(label) != 1 && !strings.Contains(label, "/") && !strings.HasPrefix(rest, "//") {
		word = rest
	}
	if strings.HasPrefix(word, "/") {
		return path.Clean(word)
	}
	return word
}

func leavesProject(p string) bool {
	return strings.Contains(p, "/") && (strings.HasPrefix(path.Clean(p)+"/", "../") || outside().MatchString(p))
}
