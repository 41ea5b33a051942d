package routine

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"cikada/internal/cik"
	"cikada/internal/gate"
	"cikada/internal/shell"
	"cikada/internal/text"
)

var (
	code        = text.Pattern("(?s)```[\\w-]*\\s(.*?)```|`([^`\n]+)`")
	sentenceEnd = text.Pattern(`[.!?;](\s|$)|[\n。；]`)
	scriptName  = text.Pattern(`[~\w./-]*\w\.(sh|bash|py|js|mjs|ts|rb)\b`)
	// sender matches the address in "mail from anna@example.com".
	sender = text.Pattern(`(?i)\b(from|von)[\s:]+\S+@\S+`)
	// destination matches the folder in "save it to ~/reports".
	destination = text.Pattern(`(?i)\b(?:sav|writ|stor|append|log|put|mov|cop|download|export|archiv|back)\w*\b.*?\b(?:to|in|into|under|at)\s+["'` + "`" + `]?(~?/[^\s"',)` + "`" + `]+)`)

	uploads = text.Pattern(`(?i)\b(post|upload|push|submit|publish|send|sync|webhook)`)
	pays    = text.Pattern(`(?i)\b(pay|refund|reimburse|charge|payout)s?\s+(the|a|an|all|any|each|every|it|them|out|\W?\d)|\b(issue|process|make)s? (\w+ )?(refund|payment|payout)`)
	deletes = text.Pattern(`(?i)\b(delete|trash|purge)\s+(\S+\s+){0,4}(e?-?mails?|messages?|events?|issues?|spam)\b`)
	clicks  = text.Pattern(`(?i)\b(click|fill (in|out)|(log|sign) ?in(to| to| at))\b`)
	negated = text.Pattern(`(?i)\b(never|not|don['’]t|no)\s+(\w+\s+)?(pay|refund|reimburse|charge|issue|process|make|delete|trash|purge|click|fill|log|sign|post|upload|push|submit|publish|sync)`)
)

// prose reads what the model is told. It finds addresses in any language, and the rest by English words.
func (s *study) prose(said string) {
	said = code().ReplaceAllStringFunc(said, func(span string) string {
		parts := code().FindStringSubmatch(span)
		// An address or a path in backticks is no command.
		if line := parts[1] + parts[2]; strings.ContainsAny(strings.TrimSpace(line), " \n") {
			s.command(line, "")
			return " "
		}
		return " " + parts[2] + " "
	})
	for _, name := range scriptName().FindAllString(said, maxScripts) {
		s.script(s.abs(name))
	}
	for _, sentence := range sentenceEnd().Split(said, -1) {
		s.sentence(sentence)
	}
}

func (s *study) sentence(said string) {
	addresses, isForbidden := links(said), negated().MatchString(said)
	words := link().ReplaceAllString(said, " ")
	if !gate.RequestIn(words).Forbids(cik.Send) {
		for _, to := range gate.MailAddresses(sender().ReplaceAllString(words, " ")) {
			s.add("", cik.Effect{Kind: cik.Send, Targets: []string{to}, Count: 1})
		}
	}
	for _, address := range addresses {
		s.connection("", address, uploads().MatchString(words) && !isForbidden)
	}
	for _, match := range destination().FindAllStringSubmatch(words, -1) {
		s.write("", s.abs(strings.TrimRight(match[1], ":")))
	}
	if isForbidden {
		return
	}
	if pays().MatchString(words) {
		s.add("", cik.Effect{Kind: cik.Pay, Count: 1, Unbounded: true})
	}
	if deletes().MatchString(words) {
		s.add("", cik.Effect{Kind: cik.Delete, Count: 1, Unbounded: true})
	}
	if clicks().MatchString(words) {
		s.add("", cik.Effect{Kind: cik.Use, Targets: []string{string(cik.Browser)}, Count: 1})
	}
}

func (s *study) abs(path string) string {
	if rest, inHome := strings.CutPrefix(path, "~/"); inHome {
		return filepath.Join(s.Home, rest)
	}
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(s.Dir, path)
}

// write notes the part of a path that is the same each time.
func (s *study) write(file, path string) {
	for !shell.Known(path) || strings.ContainsAny(path, "*<{$") || strings.Contains(path, "YYYY") {
		path = filepath.Dir(path)
	}
	if filepath.IsAbs(path) {
		s.add(file, cik.Effect{Kind: cik.Access, Verb: "write", Local: true, Targets: []string{path}, Count: 1})
	}
}

func namesSkill(said, name string) bool {
	name = regexp.QuoteMeta(strings.ToValidUTF8(name, ""))
	forms := []string{`\b` + name + `\W{1,3}skill`, `skills?\W{1,3}` + name + `\b`, `(^|\s)[$/]` + name + `(\s|$)`}
	return said != "" && slices.ContainsFunc(forms, func(form string) bool { return regexp.MustCompile("(?i)" + form).MatchString(said) })
}
