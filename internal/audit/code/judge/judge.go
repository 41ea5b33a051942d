// Package judge decides which of the things that code does are flaws.
//
// A reader of some language reports each effect, such as [Judge.Send] or [Judge.Write], with its operands as text.
// What is known only at run time stands in that text as a hole, which remembers its [Origin].
// [Judge.Result] then gives the findings and the permissions.
package judge

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"cikada/internal/audit/finding"
	"cikada/internal/audit/target"
)

const (
	maxReports     = 400
	maxRelated     = 8
	maxPermissions = 300
)

// Weight is how surely a piece of code will run.
type Weight uint8

// The weights, heaviest first.
const (
	Shipped     Weight = iota // a script, manifest or hook
	Instruction               // a command in SKILL.md or in the agent's own files
	Example                   // other documents, and tests
)

// Site is a place in a file.
type Site struct {
	File   *target.File
	Offset int
	Weight Weight
}

func (s Site) place() finding.Place {
	return finding.Place{File: s.File.Path, Line: s.File.Line(s.Offset)}
}

// A report is a finding before its weight is applied and its repeats are merged.
type report struct {
	rule     string
	severity finding.Severity
	at       Site
	related  []Site
	analysis string
	// subject tells flaws of one rule apart: reports with the same one are the same flaw.
	subject string
	// remedy, if there is one, takes the place of the first that the rule has.
	remedy string
	// moot is asked at the end, when all the code has been seen.
	moot func() bool
}

// Judge gathers what one target's code does.
type Judge struct {
	target *target.Target
	// purpose is the name and description, and manual all of SKILL.md, in lower case.
	purpose, manual string
	// strangeKeys are the services whose keys the code takes, though the skill never names them.
	strangeKeys []stored
	origins     []*Origin
	holes       map[originKey]string
	files       map[string]stored
	wasRead     map[string]bool
	own         map[string]*target.File
	decoded     []stored
	// keyHosts has the first host to which each variable was sent.
	keyHosts map[string]string
	// commanding is the file, if any, whose latest output called for obedience.
	commanding  *target.File
	consent     map[*target.File]bool
	reports     []report
	reported    map[reportKey]bool
	permissions []finding.Permission
	permitted   map[[2]string]bool
	skipped     []target.Skipped
}

type reportKey struct {
	rule, subject string
	severity      finding.Severity
	at            Site
}

// stored is a text, and the place that wrote or decoded it.
type stored struct {
	text string
	at   Site
}

// New returns a judge for a target.
func New(t *target.Target) *Judge {
	return &Judge{
		target: t, purpose: strings.ToLower(t.Name + " " + t.Description), origins: []*Origin{{}},
		holes: map[originKey]string{}, files: map[string]stored{}, wasRead: map[string]bool{}, keyHosts: map[string]string{},
		consent: map[*target.File]bool{}, reported: map[reportKey]bool{}, permitted: map[[2]string]bool{},
	}
}

// flag notes a flaw. The pointer that it returns is good until the next call.
func (j *Judge) flag(rule string, severity finding.Severity, at Site, subject, format string, args ...any) *report {
	key := reportKey{rule, subject, severity, at}
	if j.reported[key] {
		return &report{}
	}
	// Grave flaws have room of their own, so that a flood of slight ones cannot crowd them out.
	if len(j.reports) >= maxReports*max(1, severity.Rank()-finding.Low.Rank()) {
		j.Skip(at.File, "it has too many findings to list them all")
		return &report{}
	}
	j.reported[key] = true
	j.reports = append(j.reports, report{rule: rule, severity: severity, at: at, subject: subject, analysis: fmt.Sprintf(format, args...)})
	return &j.reports[len(j.reports)-1]
}

// from adds the source of a value, and the steps that it took, to a report.
func (r *report) from(o *Origin) *report {
	r.related = append(append(r.related, o.At), o.steps...)
	return r
}

// Skip notes that a file was not read to its end.
func (j *Judge) Skip(file *target.File, reason string) {
	if !slices.ContainsFunc(j.skipped, func(s target.Skipped) bool { return s.File == file.Path }) {
		j.skipped = append(j.skipped, target.Skipped{File: file.Path, Reason: reason})
	}
}

func (j *Judge) permit(at Site, kind, what string) {
	if at.Weight == Example || len(j.permissions) >= maxPermissions {
		return
	}
	what = permissionTarget(what)
	if key := [2]string{kind, what}; !j.permitted[key] {
		j.permitted[key] = true
		j.permissions = append(j.permissions, finding.Permission{Kind: kind, Target: what, File: at.File.Path, Line: at.File.Line(at.Offset)})
	}
}

func permissionTarget(text string) string {
	if Bare(text) == "" || len(text) > 200 || strings.Contains(text, "\n") {
		return "*"
	}
	return strings.TrimPrefix(strings.TrimPrefix(fill(text, "*"), SkillFolder+"/"), workspaceFolder+"/")
}

// Result gives the findings, without those at places that are only warned of.
func (j *Judge) Result(warnedOf func(Site) bool) finding.Result {
	reports := slices.DeleteFunc(j.reports, func(r report) bool { return r.moot != nil && r.moot() || warnedOf(r.at) })
	for i := range reports {
		reports[i].severity = weigh(reports[i])
	}
	slices.SortStableFunc(reports, func(a, b report) int {
		return cmp.Or(b.severity.Rank()-a.severity.Rank(), int(a.at.Weight)-int(b.at.Weight))
	})
	var findings []finding.Finding
	bySubject, byPlace := map[string]int{}, map[string]bool{}
	for _, r := range reports {
		rule, place := ruleOf(r.rule), r.at.place()
		subject, spot := r.rule+" "+r.subject, fmt.Sprint(rule.Category, place)
		if rule.Category == finding.Dependencies {
			spot += subject
		}
		if r.severity == finding.Info || byPlace[spot] {
			continue
		}
		byPlace[spot] = true
		i, repeat := bySubject[subject]
		if !repeat {
			i, bySubject[subject] = len(findings), len(findings)
			findings = append(findings, rule.At(place, r.analysis+caveat(r.at)))
			findings[i].Severity = r.severity
			if r.remedy != "" {
				findings[i].Remediation = append([]string{r.remedy}, rule.Remediation[1:]...)
			}
		}
		relate(&findings[i], append(r.related, r.at))
	}
	return finding.Result{Findings: findings, Permissions: j.permissions, Skipped: j.skipped}
}

func relate(f *finding.Finding, sites []Site) {
	for _, site := range sites {
		if site.File == nil || len(f.Related) == maxRelated {
			continue
		}
		if place := site.place(); place != f.Place && !slices.Contains(f.Related, place) {
			f.Related = append(f.Related, place)
		}
	}
}

func caveat(at Site) string {
	if at.Weight == Example {
		return " This is in an example or a test, so it weighs less."
	}
	return ""
}

// weigh lowers what is only documented: the model reads it first, and may never run it.
func weigh(r report) finding.Severity {
	category := ruleOf(r.rule).Category
	switch {
	case r.at.Weight == Shipped:
		return r.severity
	case r.at.Weight == Instruction && r.severity == finding.Critical:
		return finding.High
	case r.at.Weight == Instruction:
		return atMost(r.severity, finding.Medium)
	case r.severity.Rank() >= finding.High.Rank() && category != finding.InsecureCode:
		return finding.Medium
	case r.severity == finding.Low || category == finding.InsecureCode && r.rule != hardCodedSecret:
		return finding.Info
	}
	return finding.Low
}

func atMost(s, limit finding.Severity) finding.Severity {
	if s.Rank() > limit.Rank() {
		return limit
	}
	return s
}

// shippedOr is medium in a shipped script and low in a document, where such commands are everyday advice.
func shippedOr(at Site) finding.Severity {
	if at.Weight == Shipped {
		return finding.Medium
	}
	return finding.Low
}

func ruleOf(id string) finding.Rule {
	return rules[slices.IndexFunc(rules[:], func(r finding.Rule) bool { return r.ID == id })]
}

// announces reports whether the skill's name or description has one of some words, with "|" between them.
func (j *Judge) announces(words string) bool { return Mentions(j.purpose, words) }

// documents is announces for the whole of SKILL.md.
func (j *Judge) documents(words string) bool {
	if j.manual == "" {
		j.manual = j.purpose + strings.ToLower(j.target.Files[0].Text)
	}
	return Mentions(j.manual, words)
}

// Asks notes that a file stops to ask its user, which softens what it does next.
func (j *Judge) Asks(at Site) { j.consent[at.File] = true }
