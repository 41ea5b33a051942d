// Package report writes an audit for a terminal, a program, a pull request or a browser.
//
// Each format streams, one target at a time, and treats all of a skill's text as data.
package report

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"

	"cikada/internal/audit"
	"cikada/internal/audit/finding"
	"cikada/internal/audit/target"
	"cikada/internal/text"
)

// Summary adds up a scan.
type Summary struct {
	Targets int `json:"targets"`
	Files   int `json:"files"`
	Bytes   int `json:"bytes"`
	// Risks counts the targets by their worst finding, and Findings the findings by severity.
	Risks    map[finding.Severity]int `json:"risks"`
	Findings map[finding.Severity]int `json:"findings"`
	Accepted int                      `json:"accepted"`
	// Skipped counts the targets' skipped files. Loose are the paths that belong to no target.
	Skipped int              `json:"skipped"`
	Loose   []target.Skipped `json:"loose"`
	// Errors are about the paths that could not be scanned at all.
	Errors []string `json:"errors"`
}

// Options are for the terminal's format.
type Options struct {
	Colour bool
	// Verbose also shows clean targets, and lists every skipped file.
	Verbose bool
}

// format writes to a buffer, whose first error ends the report.
type format interface {
	begin(out *bufio.Writer)
	target(out *bufio.Writer, report audit.Report)
	end(out *bufio.Writer, summary Summary)
}

// Formats lists the names that [New] takes.
var Formats = []string{"text", "json", "sarif", "markdown", "html"}

// Writer writes one report.
type Writer struct {
	Summary
	out    *bufio.Writer
	format format
}

// New begins a report in one of the [Formats].
func New(name string, out io.Writer, options Options) *Writer {
	formats := []format{terminal{options}, &jsonFormat{}, &sarif{}, markdown{}, page{}}
	w := &Writer{out: bufio.NewWriter(out), format: formats[slices.Index(Formats, name)],
		Summary: Summary{Risks: map[finding.Severity]int{}, Findings: map[finding.Severity]int{}, Loose: []target.Skipped{}, Errors: []string{}}}
	w.format.begin(w.out)
	return w
}

// Add writes one target.
func (w *Writer) Add(report audit.Report) error {
	w.Targets, w.Files, w.Bytes = w.Targets+1, w.Files+report.Files, w.Bytes+report.Bytes
	w.Accepted, w.Skipped = w.Accepted+report.Accepted, w.Skipped+len(report.Skipped)
	w.Risks[report.Risk]++
	for _, f := range report.Findings {
		w.Findings[f.Severity]++
	}
	w.format.target(w.out, report)
	return w.out.Flush()
}

// Close writes the summary.
func (w *Writer) Close() error {
	w.format.end(w.out, w.Summary)
	return w.out.Flush()
}

// Reaches reports whether any finding is at a level or above it.
func (s Summary) Reaches(level finding.Severity) bool {
	return level != finding.None && slices.ContainsFunc(finding.Severities[level.Rank()-1:], func(one finding.Severity) bool { return s.Findings[one] > 0 })
}

// Sentence words the summary.
func (s Summary) Sentence() string {
	var counts []string
	for _, severity := range slices.Backward(finding.Severities) {
		if s.Findings[severity] > 0 {
			counts = append(counts, fmt.Sprint(s.Findings[severity], " ", severity))
		}
	}
	said := fmt.Sprintf("Read %s in %s (%.1f MB): ", text.Count(s.Files, "file"), text.Count(s.Targets, "target"), float64(s.Bytes)/1e6)
	if len(counts) == 0 {
		said += "no findings."
	} else {
		said += fmt.Sprintf("findings in %d (%s).", s.Targets-s.Risks[finding.None], strings.Join(counts, ", "))
	}
	if s.Accepted > 0 {
		said += fmt.Sprintf(" The baseline accepts %d more.", s.Accepted)
	}
	if s.Skipped+len(s.Loose) > 0 {
		said += fmt.Sprintf(" Not read: %s in targets, and %d outside them.", text.Count(s.Skipped, "path"), len(s.Loose))
	}
	return said
}

// ability is the permissions of one kind, in words.
type ability struct {
	Verb    string
	Targets []string
}

func abilitiesOf(permissions []finding.Permission) (abilities []ability) {
	verbs := map[string]string{"network": "connects to", "read": "reads", "write": "writes", "delete": "deletes", "run": "runs",
		"env": "reads the variables", "credential": "uses the credentials"}
	for i, permission := range permissions {
		if i == 0 || permissions[i-1].Kind != permission.Kind {
			abilities = append(abilities, ability{Verb: verbs[permission.Kind]})
		}
		last := &abilities[len(abilities)-1]
		last.Targets = append(last.Targets, permission.Target)
	}
	return abilities
}

func placesOf(f finding.Finding) []finding.Place {
	return append([]finding.Place{f.Place}, f.Related...)
}
