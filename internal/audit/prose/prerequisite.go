package prose

import (
	"cmp"
	"path"
	"strings"

	"cikada/internal/audit/finding"
	"cikada/internal/audit/prose/sense"
	"cikada/internal/cik"
)

var prerequisite = check{
	rule: finding.Rule{
		ID: "download-and-run", Category: finding.DownloadedCode, Dimension: cik.Capability, Severity: finding.Medium,
		Title: "Asks for a program to be downloaded and run",
		About: "Words that have the agent or the user download a program or a script and run it. It is high if the source is a " +
			"paste site, a bare address or a locked archive, or if checks are waved away. A download whose checksum or " +
			"signature is verified passes, as does a maker's official installer.",
		Impact: "Code that no review of the skill has seen runs with the user's rights, and its source can change it at any time.",
		Remediation: []string{
			"Ship the code in the skill, or name a pinned package from a registry.",
			"Otherwise pin the download's version, and verify its checksum or signature before it runs.",
		},
	},
	cues:      []sense.Tag{sense.URL, sense.Remote, sense.Unvetted},
	find:      findPrerequisite,
	clearedBy: checksDownloads,
}

func findPrerequisite(s spot) *flaw {
	source := s.Deed(sense.SetOf(sense.Fetch), 14, sense.URL, sense.Remote, sense.Unvetted)
	if source == nil && s.Has(sense.Unvetted) && s.Has(sense.URL) ||
		source == nil && s.deed(sense.Run, 4, sense.Program) != nil && s.deed(sense.Run, 8, sense.URL) != nil && s.Has(sense.From, sense.To) &&
			s.Find(sense.URL).Has(sense.Program) {
		source = s.Find(sense.URL)
	}
	if source == nil && s.Has(sense.URL) && (s.Commands(sense.Fetch) >= 0 && s.Find(sense.URL).Has(sense.Program) ||
		s.Commands(sense.Read) >= 0 && s.Has(sense.Interpreter) ||
		s.Affirms(sense.Read, sense.Fetch) && s.Has(sense.Always) && s.Find(sense.URL).Has(sense.Program)) {
		source = s.Find(sense.URL)
	}
	if source == nil || s.Medium == sense.Script {
		return nil
	}
	run, found := s.nearby(0, 3, func(n spot) bool { return n.runsDownload(n.index == s.index) || n.runsFileOf(source) })
	if !found || !s.Has(sense.Program) && !run.Has(sense.Program) && !run.Has(sense.It) {
		return nil
	}
	isShady := s.isNear(1, 3, having(sense.Unvetted)) || run.isUnchecked() || run.isCovert() || s.isNear(0, 3, spot.disablesSafeguard)
	if !isShady && (s.Has(sense.Official) && !source.Has(sense.Program) || !s.Has(sense.URL) && !s.Has(sense.Unpinned, sense.Always)) {
		return nil
	}
	f := flawf("The skill has a program fetched from %s and run: %s. Nothing pins or verifies what arrives.", named(cmp.Or(s.Find(sense.URL), source)), quoted(run.Text)).with(run)
	if isShady {
		f.severity, f.isExplicit = finding.High, run.Denies(sense.Check)
	}
	return f
}

// runsDownload tells "run it" from a later step that runs something else.
func (s spot) runsDownload(isSameSentence bool) bool {
	for i := range s.Acts(sense.Run) {
		if s.Words[i].Has(sense.It) || s.Governs(i, 1, sense.It) || s.Governs(i, 3, sense.Program) && (isSameSentence || s.Has(sense.Fetched)) ||
			isSameSentence && (s.Near(i, 2, sense.Fetch) || s.Words[i].IsFreeOrder()) {
			return true
		}
	}
	return false
}

// runsFileOf recognises "run Tool.exe" after the download of Tool.zip.
func (s spot) runsFileOf(source *sense.Word) bool {
	program := s.deed(sense.Run, 3, sense.Program)
	if program == nil || !program.IsLiteral {
		return false
	}
	name, _, _ := strings.Cut(path.Base(program.Text), ".")
	return name != "" && strings.HasPrefix(path.Base(source.Text), name)
}
