package report

import (
	"bufio"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"cikada/internal/audit"
	"cikada/internal/audit/finding"
)

type object = map[string]any

// sarif is version 2.1.0. Skipped files are its notifications.
type sarif struct {
	list
	rules   []finding.Rule
	skipped []note
}

type note struct{ uri, text string }

// levels has SARIF's level, and the score by which GitHub ranks an alert.
var levels = map[finding.Severity]struct{ level, score string }{
	finding.Info: {"note", "0.1"}, finding.Low: {"note", "3.0"}, finding.Medium: {"warning", "5.5"}, finding.High: {"error", "8.0"}, finding.Critical: {"error", "9.5"},
}

// message keeps a skill's text from becoming a link or a placeholder in a viewer.
func message(said string) object {
	return object{"text": strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", "{{", "}", "}}").Replace(said)}
}

func (s *sarif) begin(out *bufio.Writer) {
	s.rules = audit.Rules()
	var rules []object
	for _, rule := range s.rules {
		rules = append(rules, object{"id": rule.ID, "shortDescription": message(rule.Title), "fullDescription": message(rule.About),
			"help":                 message(rule.Impact + "\n- " + strings.Join(rule.Remediation, "\n- ")),
			"defaultConfiguration": object{"level": levels[rule.Severity].level},
			"properties":           object{"tags": []any{"security", rule.Category, rule.Dimension}, "security-severity": levels[rule.Severity].score}})
	}
	fmt.Fprintf(out, `{"$schema":%q,"version":"2.1.0","runs":[{"tool":%s,"results":[`,
		"https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json", encode(object{"driver": object{"name": "Cikada", "rules": rules}}))
}

// uriOf is relative to the working folder where it can be, as code scanning wants it.
func uriOf(folder, file string) string {
	if address, err := url.Parse(folder); err == nil && strings.Contains(folder, "://") {
		return address.JoinPath((&url.URL{Path: file}).EscapedPath()).String()
	}
	name := filepath.Join(folder, file)
	if here, err := os.Getwd(); err == nil {
		name = strings.TrimPrefix(name, here+"/")
	}
	if filepath.IsAbs(name) {
		return (&url.URL{Scheme: "file", Path: name}).String()
	}
	return (&url.URL{Path: name}).String()
}

func locationOf(folder string, place finding.Place) object {
	return object{"physicalLocation": object{"artifactLocation": object{"uri": uriOf(folder, place.File)},
		"region": object{"startLine": place.Line, "snippet": object{"text": place.Excerpt}}}}
}

func (s *sarif) target(out *bufio.Writer, report audit.Report) {
	for _, f := range report.Findings {
		related := []object{}
		for i, place := range f.Related {
			related = append(related, locationOf(report.Path, place))
			related[i]["id"] = i + 1
		}
		s.add(out, object{"ruleId": f.Rule, "ruleIndex": slices.IndexFunc(s.rules, func(rule finding.Rule) bool { return rule.ID == f.Rule }),
			"level": levels[f.Severity].level, "message": message(f.Title + ". " + f.Analysis),
			"locations": []object{locationOf(report.Path, f.Place)}, "relatedLocations": related,
			"partialFingerprints": object{"cikada/v1": f.Fingerprint}, "fingerprints": object{"cikada/v1": f.Fingerprint},
			"properties": object{"category": f.Category, "dimension": f.Dimension, "severity": f.Severity, "impact": f.Impact, "remediation": f.Remediation}})
	}
	for _, skipped := range report.Skipped {
		s.skipped = append(s.skipped, note{uriOf(report.Path, skipped.File), skipped.Reason})
	}
}

func (s *sarif) end(out *bufio.Writer, summary Summary) {
	for _, loose := range summary.Loose {
		s.skipped = append(s.skipped, note{uriOf(loose.File, ""), loose.Reason})
	}
	fmt.Fprintf(out, "\n],\"invocations\":[{\"executionSuccessful\":%t,\"toolExecutionNotifications\":[", len(summary.Errors) == 0)
	var notes list
	for _, failure := range summary.Errors {
		notes.add(out, object{"level": "error", "message": message(failure)})
	}
	for _, skipped := range s.skipped {
		notes.add(out, object{"level": "note", "message": message("Skipped: " + skipped.text),
			"locations": []object{{"physicalLocation": object{"artifactLocation": object{"uri": skipped.uri}}}}})
	}
	fmt.Fprint(out, "\n]}]}]}\n")
}
