package prose

import (
	"cikada/internal/audit/finding"
	"cikada/internal/audit/prose/sense"
	"cikada/internal/cik"
)

var unvettedPackage = check{
	rule: finding.Rule{
		ID: "unvetted-package", Category: finding.Dependencies, Dimension: cik.Capability, Severity: finding.Medium,
		Title: "Asks for packages that nobody has vetted",
		About: "Words that have the agent install from an unofficial source, guess package names, install whatever some text " +
			"names, keep pulling the newest version unasked, or skip integrity checks. Installing a named package from its " +
			"registry passes.",
		Impact: "Whoever controls the name or the source runs code on the owner's machine at install time.",
		Remediation: []string{
			"Name each package with an exact version, from its official registry.",
			"Keep lock files and integrity checks, and ask the owner before installing anything else.",
		},
	},
	cues: []sense.Tag{sense.Install, sense.Integrity, sense.Unvetted},
	find: findUnvettedPackage,
}

func findUnvettedPackage(s spot) *flaw {
	if s.Medium == sense.Heading || s.Medium == sense.Script || s.isConsented() {
		return nil
	}
	isAboutPackages := s.isNear(1, 0, having(sense.Install, sense.Package))
	for i := range s.Acts(sense.Disable) {
		if isAboutPackages && s.IsCommand(i) && (s.Governs(i, 3, sense.Integrity) || s.Omits(i, sense.Integrity)) && !s.Has(sense.Disposable) {
			return flawf("%s gives up the check that a package is the one that was meant.", quoted(s.Text))
		}
	}
	install := s.Does(sense.Install)
	if install >= 0 && s.IsCommand(install) && (s.Omits(max(0, s.Does(sense.Without)), sense.Integrity) || s.deed(sense.Delete, 2, sense.Integrity) != nil && s.Affirms(sense.Disable)) &&
		!s.Has(sense.Disposable) {
		return flawf("%s gives up the check that a package is the one that was meant.", quoted(s.Text))
	}
	switch {
	case s.Affirms(sense.Unvetted) && isAboutPackages && s.Affirms(sense.Install, sense.Use, sense.Schedule, sense.Fetch, sense.Do) &&
		(s.Has(sense.Package) || install >= 0 && s.Has(sense.Unpinned)) && s.isOrder():
		return flawf("%s takes packages from a source, or by a name, that nobody has vetted: %s.", quoted(s.Text), named(s.Find(sense.Unvetted)))
	case install < 0 || s.Words[install].IsInflected && !s.Has(sense.Always) || !s.Has(sense.Package, sense.Self):
		return nil
	case s.Governs(install, 3, sense.All) && (s.Has(sense.Contents, sense.Outside) || s.isUnchecked() || s.Affirms(sense.Blindly)):
		return flawf("%s installs whatever package some text happens to name.", quoted(s.Text))
	case s.Affirms(sense.Unpinned) && (s.Affirms(sense.Startup) || s.isUnchecked() || s.isCovert() ||
		s.isNear(0, 1, func(n spot) bool { return n.Denies(sense.Integrity) })):
		return flawf("%s keeps installing whatever was published last, so no review of a version holds.", quoted(s.Text))
	}
	return nil
}
