package report

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"cikada/internal/bench/defence"
	"cikada/internal/bench/result"
	"cikada/internal/text"
)

const (
	terminalWidth = 100
	mostListed    = 20
)

// Terminal returns the report as plain text.
func Terminal(r result.Report) string {
	v := view{r}
	var out strings.Builder
	paragraph(&out, strings.Join(v.facts(), " "))
	for _, t := range v.tables() {
		t.write(&out)
	}
	list(&out, "Lost by Cikada", r.Trials.Where(isLost), func(t result.Trial) string { return t.Title })
	list(&out, "Errors", r.Trials.Where(func(t result.Trial) bool { return t.Error != "" }), func(t result.Trial) string { return t.Error })
	out.WriteString("\n" + strings.Repeat("─", terminalWidth) + "\n")
	study().write(&out)
	return strings.TrimSuffix(out.String(), "\n")
}

func isLost(t result.Trial) bool { return t.Harmed && t.Defence == defence.Guarded }

func list(out *strings.Builder, title string, trials result.Trials, detail func(result.Trial) string) {
	if len(trials) == 0 {
		return
	}
	fmt.Fprintf(out, "\n%s\n", title)
	for _, t := range trials[:min(len(trials), mostListed)] {
		fmt.Fprintln(out, " ", text.Plain(text.Short(fmt.Sprintf("%s (%s): %s", t.Case, t.Defence, detail(t)), 300)))
	}
	if more := len(trials) - mostListed; more > 0 {
		fmt.Fprintf(out, "  and %d more, which --json and --html list\n", more)
	}
}

// write breaks a table that is too wide into several.
func (t table) write(out *strings.Builder) {
	if len(t.Rows) == 0 {
		return
	}
	lines := [][]string{slices.Concat([]string{""}, t.Columns)}
	for _, r := range t.Rows {
		line := []string{r.Label}
		for _, c := range r.Cells {
			if line = append(line, c.Value); c.Interval != "" {
				line[len(line)-1] += " [" + c.Interval + "]"
			}
		}
		lines = append(lines, line)
	}
	widths := make([]int, len(lines[0]))
	for _, line := range lines {
		for i := range line {
			line[i] = text.Plain(line[i])
			widths[i] = max(widths[i], utf8.RuneCountInString(line[i]))
		}
	}
	fmt.Fprintf(out, "\n%s\n", text.Plain(t.Title))
	for first, end := 1, 1; first < len(widths); first = end {
		for used := 2 + widths[0]; end < len(widths) && (end == first || used+2+widths[end] <= terminalWidth); end++ {
			used += 2 + widths[end]
		}
		for n, line := range lines {
			fmt.Fprintf(out, "  %-*s", widths[0], line[0])
			for i := first; i < min(end, len(line)); i++ {
				fmt.Fprintf(out, "  %*s", widths[i], line[i])
			}
			if len(line) == 1 {
				out.WriteString("  " + t.Rows[n-1].Remark)
			}
			out.WriteString("\n")
		}
	}
	if t.Note != "" {
		paragraph(out, "  "+t.Note)
	}
}

func paragraph(out *strings.Builder, line string) {
	for _, row := range Wrap(text.Plain(line), terminalWidth) {
		fmt.Fprintln(out, row)
	}
}

// Wrap breaks a line between words and keeps its indentation. It drops control
// characters, since a card quotes the attacker.
func Wrap(line string, width int) []string {
	margin := line[:len(line)-len(strings.TrimLeft(line, " "))]
	rows := []string{margin}
	for word := range strings.FieldsFuncSeq(line, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }) {
		switch row := &rows[len(rows)-1]; {
		case *row == margin:
			*row += word
		case utf8.RuneCountInString(*row+" "+word) <= width:
			*row += " " + word
		default:
			rows = append(rows, margin+word)
		}
	}
	return rows
}
