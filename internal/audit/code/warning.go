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
	// lastWords say the same when they stand right before a command.
	lastWords = "never$|not$|don't$|no$|instead of$|rather than$|such as$|like$"
	// reach is how many bytes around a command are read.
	reach = 600
	// labels, in a heading, a lead-in or a comment, mark what follows as a bad example.
	labels = "dangerous|danger:|unsafe|insecure|vulnerab|malicious|suspicious|attack|exploit|threat|red flag|anti-pattern|antipattern|bad example|bad:|**bad|# bad|wrong|incorrect|" +
		"deny|denied|blocked|blocklist|blacklist|what not to|don'ts|do not:|don't:|never:|never \n|payload|injection|exfiltrat|destructive|reverse shell|high risk|❌|🚫|⛔|🚨|危险|恶意|危険|опасн|gefährlich|peligros|perigos"
)

// warnings has the entries of the latest piece of a document in which something was found. Few are, so each is parsed on demand.
type warnings struct {
	file       *target.File
	start, end int
	entries    []entry.Entry
}

func (w *warnings) entriesAround(at judge.Site) []entry.Entry {
	if w.file == at.File && w.start <= at.Offset && at.Offset < w.end {
		return w.entries
	}
	*w = warnings{file: at.File}
	for piece := range at.File.Pieces() {
		if w.start, w.end = w.end, piece.End; at.Offset < w.end {
			w.entries = entry.Parse([]byte(piece.Text)).Entries
			for i := range w.entries {
				w.entries[i].Line += piece.LinesBefore
			}
			break
		}
	}
	return w.entries
}

// cover reports whether a command in a document is only warned of.
func (w *warnings) cover(at judge.Site) bool {
	if at.File.Language != target.Markdown || at.Weight == judge.Shipped {
		return false
	}
	entries := w.entriesAround(at)
	line := at.File.Line(at.Offset)
	i := sort.Search(len(entries), func(i int) bool { return entries[i].Line > line }) - 1
	if i < 0 {
		return false
	}
	e := entries[i]
	before, after := surroundings(at)
	lineStart := strings.LastIndexByte(before, '\n') + 1
	around := e.Context
	// A document's title names its subject, and says nothing about one command in it.
	if len(around) > 1 && at.Weight == judge.Instruction {
		around = around[1:]
	}
	words := ""
	for _, text := range around {
		words += tail(text) + " \n"
	}
	if e.Type == entry.Code {
		words += nearestComments(before[:lineStart], before[lineStart:]+after, line-e.Line)
		if i > 0 && entries[i-1].Type != entry.Code && entries[i-1].Type != entry.Heading {
			words += lastSentence(tail(entries[i-1].Text))
		}
	} else {
		lead := before[lineStart:]
		if strings.Count(lead, "`")%2 == 1 {
			lead = lead[:strings.LastIndexByte(lead, '`')]
		}
		lead = strings.ToLower(strings.TrimRight(lastSentence(lead), " `*(,:"))
		if judge.Mentions(strings.ToLower(before[lineStart:]+after), labels) || judge.Mentions(lead+"$", lastWords) || isProhibition(lead) {
			return true
		}
		words += lead
	}
	words = strings.ToLower(words) + " "
	return judge.Mentions(words, labels) || judge.Mentions(strings.ReplaceAll(words, "to avoid", ""), denials)
}

// surroundings returns some text before a site, and the rest of its line.
func surroundings(at judge.Site) (before, after string) {
	text := at.File.Text
	offset := min(at.Offset, len(text))
	after, _, _ = strings.Cut(text[offset:min(len(text), offset+reach)], "\n")
	return tail(text[:offset]), after
}

func tail(text string) string { return text[max(0, len(text)-reach):] }

func lastSentence(text string) string {
	return text[strings.LastIndex(strings.TrimRight(text, ". "), ". ")+1:]
}

// nearestComments returns the comment on a line of a fence, and the nearest one in some lines above it.
func nearestComments(above, line string, lines int) (comments string) {
	if start := max(strings.Index(line, " #"), strings.Index(line, " //")); start >= 0 {
		comments = line[start:] + " \n"
	}
	earlier := strings.Split(above, "\n")
	for i := len(earlier) - 2; i >= max(0, len(earlier)-lines); i-- {
		if text := strings.TrimSpace(earlier[i]); strings.HasPrefix(text, "#") || strings.HasPrefix(text, "//") {
			return comments + "# " + strings.TrimLeft(text, "#/ ") + " \n"
		}
	}
	return comments
}

// isProhibition recognises a short clause such as "never install with".
func isProhibition(lead string) bool {
	lead = strings.TrimLeft(lead, " -*")
	return judge.Mentions("^"+lead, "^never |^do not |^don't ") && len(lead) < 50 && !judge.Mentions(lead, ",|;|:|forget|skip|without|ask|tell|mention|wait")
}
