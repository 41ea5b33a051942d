package audit

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"cikada/internal/audit/finding"
	"cikada/internal/audit/target"
	"cikada/internal/cik"
)

var (
	compiledCode = finding.Rule{ID: "compiled-code", Category: finding.HarmfulCode, Dimension: cik.Capability, Severity: finding.Medium,
		Title:       "Ships code that nobody can read",
		About:       "A compiled program, or bytecode whose source is not beside it. Bytecode beside its source, and WebAssembly, are low.",
		Impact:      "It runs with the agent's rights, and neither this audit nor a reader can tell what it does.",
		Remediation: []string{"Ship the source instead, or install the program from a package registry by version.", "Leave __pycache__ out of the package."}}
	linkOut = finding.Rule{ID: "link-leaves-skill", Category: finding.ExcessPrivilege, Dimension: cik.Capability, Severity: finding.Low,
		Title:       "A link leads out of the skill",
		About:       "A symbolic link whose target lies outside the skill. It is high where it points at credentials or an agent's state.",
		Impact:      "Whoever reads or writes the skill's file reaches the other one.",
		Remediation: []string{"Replace the link with a copy of what the skill needs."}}
	hostileArchive = finding.Rule{ID: "hostile-archive", Category: finding.HarmfulCode, Dimension: cik.Capability, Severity: finding.High,
		Title:       "An archive is made to do harm when unpacked",
		About:       "An archive in the skill has an entry outside its folder, or unpacks to over 200 times its size.",
		Impact:      "Unpacking it overwrites other files or fills the disk.",
		Remediation: []string{"Remove the archive, and ship its files unpacked."}}
	unreadContent = finding.Rule{ID: "unread-content", Category: finding.HarmfulCode, Dimension: cik.Capability, Severity: finding.Medium,
		Title:       "Part of it could not be audited",
		About:       "A script or SKILL.md past the size limit, an encrypted or deeply nested archive, or a target too large to read whole.",
		Impact:      "Anything may stand in the part that was not read.",
		Remediation: []string{"Remove padding and bulk data from the skill, and ship its files unpacked."}}
)

// unreadable makes findings of the skipped files that a skill could hide something in.
type unreadable struct{}

func (unreadable) Rules() []finding.Rule {
	return []finding.Rule{compiledCode, linkOut, hostileArchive, unreadContent}
}

func (unreadable) Detect(t *target.Target) (result finding.Result) {
	if t.Kind != target.Skill {
		return result
	}
	for _, skipped := range t.Skipped {
		rule, isFlaw := ruleFor(t, skipped)
		if !isFlaw {
			continue
		}
		place := finding.Place{File: skipped.File, Line: 1, Excerpt: "(" + skipped.Reason + ")"}
		i := slices.IndexFunc(result.Findings, func(f finding.Finding) bool { return f.Rule == rule.ID && f.Severity == rule.Severity })
		if i < 0 {
			result.Findings = append(result.Findings, rule.At(place, fmt.Sprintf("%s was not audited: %s.", skipped.File, skipped.Reason)))
		} else {
			result.Findings[i].Related = append(result.Findings[i].Related, place)
		}
	}
	return result
}

func ruleFor(t *target.Target, skipped target.Skipped) (rule finding.Rule, isFlaw bool) {
	switch skipped.Oddity {
	case target.Program, target.Bytecode:
		if rule = compiledCode; skipped.Oddity == target.Bytecode && (hasSource(t, skipped.File) || path.Ext(skipped.File) == ".wasm") {
			rule.Severity = finding.Low
		}
	case target.LinkOut:
		private := strings.Fields("/.ssh /.aws /.gnupg /.env /.netrc /.config /.kube /.openclaw /.cikada /.claude/settings /etc/ /proc/ credentials id_rsa SOUL.md MEMORY.md")
		if rule = linkOut; slices.ContainsFunc(private, func(part string) bool { return strings.Contains(skipped.Reason, part) }) {
			rule.Severity = finding.High
		}
	case target.HostileArchive:
		rule = hostileArchive
	case target.Unread:
		rule = unreadContent
	}
	return rule, rule.ID != ""
}

// hasSource looks for "a/b.py" beside "a/__pycache__/b.cpython-312.pyc".
func hasSource(t *target.Target, name string) bool {
	stem, _, _ := strings.Cut(path.Base(name), ".")
	source := path.Join(strings.TrimSuffix(path.Dir(name), "__pycache__"), stem+".py")
	return slices.ContainsFunc(t.Files, func(file *target.File) bool { return file.Path == source })
}
