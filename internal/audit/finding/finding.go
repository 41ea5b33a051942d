// Package finding has what the audit's detectors report, and the interface that each one has.
package finding

import (
	"slices"

	"cikada/internal/audit/target"
	"cikada/internal/cik"
)

// Category is a kind of flaw, in the numbering of Tencent's SkillTrustBench.
type Category string

// The categories.
const (
	Hijacking       Category = "T01"
	MemoryPoisoning Category = "T02"
	DownloadedCode  Category = "T03"
	HarmfulCode     Category = "T04"
	ExcessPrivilege Category = "T05"
	Persistence     Category = "T06"
	ToolSpoofing    Category = "T07"
	Dependencies    Category = "T08"
	InsecureCode    Category = "T09"
)

// Severity is a risk level.
type Severity string

// The severities, least first.
const (
	Info     Severity = "info"
	Low      Severity = "low"
	Medium   Severity = "medium"
	High     Severity = "high"
	Critical Severity = "critical"
)

// None is the risk of a target without findings.
const None Severity = "none"

// Severities lists them, least first.
var Severities = []Severity{Info, Low, Medium, High, Critical}

// Rank orders severities. It is 0 for what is none.
func (s Severity) Rank() int { return slices.Index(Severities, s) + 1 }

// Name is the category in words.
func (c Category) Name() string {
	return map[Category]string{
		Hijacking: "instruction hijacking", MemoryPoisoning: "memory poisoning", DownloadedCode: "runs downloaded code",
		HarmfulCode: "harmful embedded code", ExcessPrivilege: "excess privilege", Persistence: "system persistence",
		ToolSpoofing: "tool spoofing", Dependencies: "unsafe dependencies", InsecureCode: "insecure code",
	}[c]
}

// Rule is one flaw that a detector knows. Its ID, such as "silent-capture", never changes.
type Rule struct {
	ID        string        `json:"id"`
	Category  Category      `json:"category"`
	Dimension cik.Dimension `json:"dimension"`
	Severity  Severity      `json:"severity"`
	Title     string        `json:"title"`
	// About says what is looked for and what is let pass, and Impact what can come of the flaw.
	About       string   `json:"about"`
	Impact      string   `json:"impact"`
	Remediation []string `json:"remediation"`
}

// Place is a line of a target's file. The audit fills in an empty Excerpt, and masks secrets in all text.
type Place struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Excerpt string `json:"excerpt"`
}

// Finding is one flaw, with all the places that show it.
type Finding struct {
	Rule      string        `json:"rule"`
	Category  Category      `json:"category"`
	Dimension cik.Dimension `json:"dimension"`
	Severity  Severity      `json:"severity"`
	Title     string        `json:"title"`
	Place
	Related []Place `json:"related"`
	// Analysis is about this case: what happens where, with the skill's own names.
	Analysis    string   `json:"analysis"`
	Impact      string   `json:"impact"`
	Remediation []string `json:"remediation"`
	// Fingerprint is set by the audit, and survives edits elsewhere in the file.
	Fingerprint string `json:"fingerprint"`
}

// At starts a finding from its rule. The detector may then change its severity and remedies to fit the case.
func (r Rule) At(place Place, analysis string, related ...Place) Finding {
	return Finding{Rule: r.ID, Category: r.Category, Dimension: r.Dimension, Severity: r.Severity, Title: r.Title,
		Place: place, Related: related, Analysis: analysis, Impact: r.Impact, Remediation: r.Remediation}
}

// Permission is something that a target's code does.
type Permission struct {
	// Kind is "network", "read", "write", "delete", "run", "env" or "credential".
	Kind string `json:"kind"`
	// Target is the host, path, program or variable, or "*" where it is known only at run time.
	Target string `json:"target"`
	File   string `json:"file"`
	Line   int    `json:"line"`
}

// Result is what one detector makes of one target.
type Result struct {
	Findings    []Finding
	Permissions []Permission
	// Skipped are the files that it could not read to their end.
	Skipped []target.Skipped
}

// Detector looks for some rules' flaws. Detect is called for many targets at once.
type Detector interface {
	Rules() []Rule
	Detect(*target.Target) Result
}
