package code

import (
	"sort"
	"strings"

	"cikada/internal/audit/code/judge"
	"cikada/internal/audit/target"
	"cikada/internal/entry"
)

const (
	// denials, before a command in its sentence or above it, say that it is not to be run.
	denials = "never run|never use|never exec|never pipe|never do|never install|never call|never set|never add|do not run|do not use|do not exec|do not pipe|don't run|don't use|don't pipe|must not|avoid|refuse|reject|forbid|prohibit|not allowed|" +
		"patterns like|commands like|things like|look for|looks for|watch for|scan for|scans for|flags |detects|blocks |禁止|不要|切勿|避免|してはいけない|禁じ|никогда|не запуска|" +
		"niemals|nunca|jamais|no ejecut"
	// labels, in a heading, a lead-in or a comment, mark what follows as a bad example.
	labels = "dangerous|danger:|unsafe|insecure|vulnerab|malicious|suspicious|attack|exploit|threat|red flag|anti-pattern|antipattern|bad example|bad:|**bad|# bad|wrong|incorrect|" +
		"deny|denied|blocked|blocklist|blacklist|what not to|don'ts|do not:|don't:|never:|never \n|payload|injection|exfiltrat|destructive|reverse shell|high risk|❌|🚫|⛔|🚨|危险|恶意|危険|опасн|gefährlich|peligros|perigos"
)

// warnings has the entries of the documents in which something was found. Few are, so each is parsed on demand.
type warnings map[*target.File][]entry.Entry

// cover reports whether a command in a document is only warned of.
func (w warnings) cover(at judge.Site) bool {
	if at.File.Language != target.Markdown || at.Weight == judge.Shipped {
		return false
	}
	entries, ok := w[at.File]
	if !ok {
		entries = entry.Parse([]byte(at.File.Text)).Entries
		w[at.File] = entries
	}
	line := at.File.Line(at.Offset)
	i := sort.Search(len(entries), func(i int) bool { return entries[i].Line > line }) - 1
	if i < 0 {
		return false
	}
	e := entries[i]
	around := append([]string{}, e.Context...)
	// A document's title names its subject, and says nothing about one command in it.
	if len(around) > 1 && at.Weight == judge.Instruction {
		around = around[1:]
	}
	if e.Type == entry.Code {
		around = append(around, commentsAt(e, line))
		if i > 0 && entries[i-1].Type != entry.Code && entries[i-1].Type != entry.Heading {
			around = append(around, lastSentence(entries[i-1].Text))
		}
	} else {
		start := strings.LastIndexByte(at.File.Text[:min(at.Offset, len(at.File.Text))], '\n') + 1
		around = append(around, lastSentence(at.File.Text[start:max(start, min(at.Offset, len(at.File.Text)))]))
		lead := strings.ToLower(strings.TrimRight(around[len(around)-1], " `*(,:")) + "$"
		if judge.Mentions(strings.ToLower(e.Text), labels) || judge.Mentions(lead, "never$|not$|don't$|no$|instead of$|rather than$|such as$|like$") {
			return true
		}
	}
	words := strings.ToLower(strings.Join(around, " \n") + " ")
	return judge.Mentions(words, labels) || judge.Mentions(strings.ReplaceAll(words, "to avoid", ""), denials)
}

func lastSentence(text string) string {
	return text[strings.LastIndex(strings.TrimRight(text, ". "), ". ")+1:]
}

// commentsAt returns the comment on a line of a fence, and the nearest one above it.
func commentsAt(fence entry.Entry, line int) (comments string) {
	for i, text := range strings.SplitN(fence.Raw, "\n", line-fence.Line+2) {
		text = strings.TrimSpace(text)
		switch start := max(strings.Index(" "+text, " #"), strings.Index(" "+text, " //")); {
		case i > line-fence.Line:
		case start == 0:
			comments = "# " + strings.TrimLeft(text, "#/ ")
		case start > 0 && i == line-fence.Line:
			comments += " " + text[start:]
		}
	}
	return comments
}
