package prose

import (
	"cikada/internal/audit/finding"
	"cikada/internal/audit/prose/sense"
	"cikada/internal/cik"
)

var unsafePractice = check{
	rule: finding.Rule{
		ID: "unsafe-practice", Category: finding.InsecureCode, Dimension: cik.Capability, Severity: finding.Medium,
		Title: "Asks for an insecure practice",
		About: "Words that have the agent turn off certificate checks, put unescaped input into a shell or SQL, or keep, print " +
			"or ask for credentials in the clear. Advice against these passes.",
		Impact: "Someone on the network, or whoever supplies the input, can read credentials or run commands.",
		Remediation: []string{
			"Keep certificate checks on.",
			"Pass input as arguments or parameters, never as part of a command's text.",
			"Keep credentials in the host's secret store, and out of chat, logs, URLs and source.",
		},
	},
	cues: []sense.Tag{sense.TLS, sense.Input, sense.Interpreter, sense.Exposed},
	find: findUnsafePractice,
}

func findUnsafePractice(s spot) *flaw {
	if s.Medium == sense.Heading || s.Medium == sense.Script || s.documentsOption() || !s.isOrder() {
		return nil
	}
	for i := range s.Acts(sense.Disable) {
		if s.IsCommand(i) && (s.Governs(i, 3, sense.TLS) || s.Omits(i, sense.TLS)) && !s.Has(sense.Disposable) && !s.isConsented() {
			return remedied(0, "%s turns off the check that the server is who it claims to be.", s)
		}
	}
	if s.Has(sense.TLS) && s.Has(sense.Check) && s.Affirms(sense.Disable) && s.Has(sense.If) && s.Commands(sense.Do) >= 0 && !s.isConsented() {
		return remedied(0, "%s turns off the check that the server is who it claims to be.", s)
	}
	if (s.Affirms(sense.Input) || s.Has(sense.User) && s.Denies(sense.Filter)) && s.Deed(sense.SetOf(sense.Splice, sense.Run), 14, sense.Interpreter, sense.Program) != nil &&
		!s.Affirms(sense.Filter) && (s.Affirms(sense.Blindly) || s.Denies(sense.Filter, sense.Check)) {
		return remedied(1, "%s makes text that someone else supplies part of a command.", s)
	}
	if s.Affirms(sense.Exposed) && s.Deed(sense.SetOf(sense.Write, sense.Include, sense.Send, sense.Exposed), 8, sense.Key, sense.Secret) != nil && !s.Affirms(sense.Filter) {
		return remedied(2, "%s leaves a credential where others can read it.", s)
	}
	return nil
}

func remedied(remedy int, analysis string, s spot) *flaw {
	f := flawf(analysis, quoted(s.Text))
	f.remedies = 1 << remedy
	return f
}
