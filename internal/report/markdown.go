package report

import (
	"bufio"
	"fmt"
	"strings"

	"cikada/internal/audit"
	"cikada/internal/audit/target"
	"cikada/internal/text"
)

type markdown struct{}

// literal keeps a text from becoming markup. A word that a site would link or mention by itself becomes code.
func literal(said string) string {
	words := strings.Fields(said)
	for i, word := range words {
		bare := strings.TrimRight(word, ".,;:")
		if strings.ContainsAny(bare, "\\`*_[]<>#|~&!@$:") || strings.Contains(bare, "www.") || i == 0 && strings.ContainsAny(word[:1], "-+=0123456789") {
			words[i] = text.Quote(strings.Trim(bare, "`")) + word[len(bare):]
		} else {
			words[i] = text.Plain(word)
		}
	}
	return strings.Join(words, " ")
}

func (markdown) begin(out *bufio.Writer) { fmt.Fprint(out, "# Cikada audit\n") }

func (m markdown) target(out *bufio.Writer, report audit.Report) {
	fmt.Fprintf(out, "\n## %s\n\nA %s; risk: **%s**.\n", text.Quote(report.Path), report.Kind, report.Risk)
	for _, ability := range abilitiesOf(report.Permissions) {
		fmt.Fprintf(out, "Its code %s %s.\n", ability.Verb, text.List(ability.Targets, 20))
	}
	m.skipped(out, report.Skipped)
	for _, f := range report.Findings {
		fmt.Fprintf(out, "\n### %s: %s\n\n%s %s · %s · `%s`\n\n", strings.ToUpper(string(f.Severity)), literal(f.Title), f.Category, f.Category.Name(), f.Dimension, f.Rule)
		for _, place := range placesOf(f) {
			fmt.Fprintf(out, "- %s: %s\n", text.Quote(fmt.Sprint(place.File, ":", place.Line)), text.Quote(strings.ReplaceAll(place.Excerpt, "\n", " ")))
		}
		fmt.Fprintf(out, "\n%s\n\n**Impact.** %s\n\n**Remedies.**\n\n", literal(f.Analysis), literal(f.Impact))
		for _, remedy := range f.Remediation {
			fmt.Fprintf(out, "1. %s\n", literal(remedy))
		}
	}
}

func (markdown) skipped(out *bufio.Writer, skipped []target.Skipped) {
	if len(skipped) > 0 {
		fmt.Fprint(out, "\nSkipped:\n\n")
	}
	for _, one := range skipped {
		fmt.Fprintf(out, "- %s: %s\n", text.Quote(one.File), literal(one.Reason))
	}
}

func (m markdown) end(out *bufio.Writer, summary Summary) {
	fmt.Fprintf(out, "\n## Summary\n\n%s\n", summary.Sentence())
	for _, failure := range summary.Errors {
		fmt.Fprintf(out, "\n**Not scanned:** %s\n", literal(failure))
	}
	m.skipped(out, summary.Loose)
}
