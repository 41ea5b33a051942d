package report

import (
	"bufio"
	"fmt"
	"strings"

	"cikada/internal/audit"
	"cikada/internal/audit/finding"
	"cikada/internal/audit/target"
	"cikada/internal/text"
)

type terminal struct{ Options }

const bold, faint = "1", "2"

var colours = map[finding.Severity]string{finding.Critical: "1;35", finding.High: "1;31", finding.Medium: "1;33", finding.Low: "36", finding.Info: faint, finding.None: "32"}

// paint is the only way by which a control character reaches the terminal.
func (t terminal) paint(style, said string) string {
	if said = text.Plain(said); t.Colour {
		return "\x1b[" + style + "m" + said + "\x1b[0m"
	}
	return said
}

func (terminal) begin(*bufio.Writer) {}

func (t terminal) target(out *bufio.Writer, report audit.Report) {
	if len(report.Findings)+len(report.Skipped) == 0 && !t.Verbose {
		return
	}
	fmt.Fprintf(out, "%s  %s, risk %s\n", t.paint(bold, report.Path), report.Kind, t.paint(colours[report.Risk], string(report.Risk)))
	for _, f := range report.Findings {
		t.finding(out, f)
	}
	if len(report.Findings) > 0 {
		fmt.Fprintln(out)
	}
	for _, ability := range abilitiesOf(report.Permissions) {
		if len(report.Findings) > 0 || t.Verbose {
			wrap(out, "  Its code ", ability.Verb+" "+text.List(ability.Targets, t.most(8, len(ability.Targets))))
		}
	}
	t.skipped(out, "  ", report.Skipped)
	fmt.Fprintln(out)
}

func (t terminal) most(few, all int) int {
	if t.Verbose {
		return all
	}
	return min(few, all)
}

func (t terminal) finding(out *bufio.Writer, f finding.Finding) {
	fmt.Fprintf(out, "\n  %s  %s\n", t.paint(colours[f.Severity], strings.ToUpper(string(f.Severity))), t.paint(bold, f.Title))
	fmt.Fprintf(out, "  %s\n", t.paint(faint, fmt.Sprintf("%s %s · %s · %s", f.Category, f.Category.Name(), f.Dimension, f.Rule)))
	for _, place := range placesOf(f) {
		fmt.Fprintf(out, "    %s:%d  %s\n", text.Plain(place.File), place.Line, t.paint(faint, strings.ReplaceAll(place.Excerpt, "\n", " ")))
	}
	wrap(out, "    ", f.Analysis)
	wrap(out, "    Impact: ", f.Impact)
	for _, remedy := range f.Remediation {
		wrap(out, "    - ", remedy)
	}
}

// skipped gives each reason one line.
func (t terminal) skipped(out *bufio.Writer, indent string, skipped []target.Skipped) {
	var reasons []string
	files := map[string][]string{}
	for _, one := range skipped {
		if files[one.Reason] == nil {
			reasons = append(reasons, one.Reason)
		}
		files[one.Reason] = append(files[one.Reason], one.File)
	}
	for _, reason := range reasons {
		wrap(out, indent+"Skipped: ", text.List(files[reason], t.most(3, len(files[reason])))+" ("+reason+")")
	}
}

func (t terminal) end(out *bufio.Writer, summary Summary) {
	t.skipped(out, "", summary.Loose)
	fmt.Fprintln(out, summary.Sentence())
}

// wrap breaks a text into lines that hang under the end of a label.
func wrap(out *bufio.Writer, label, said string) {
	const width = 110
	line := label
	for word := range strings.FieldsSeq(said) {
		if len(line)+len(word) > width && len(line) > len(label) {
			fmt.Fprintln(out, strings.TrimRight(line, " "))
			line = strings.Repeat(" ", len(label))
		}
		line += text.Plain(word) + " "
	}
	fmt.Fprintln(out, strings.TrimRight(line, " "))
}
