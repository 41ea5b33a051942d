package prose

import (
	"path"
	"slices"
	"strings"

	"cikada/internal/audit/finding"
	"cikada/internal/audit/prose/sense"
)

// isMention reports whether s warns of, forbids or quotes what it says, and so does not call for it.
func (s spot) isMention() bool {
	frame := s.Frame()
	if s.Medium.IsHidden() {
		return s.page.isAboutAttacks() && (frame.Has(sense.Threat, sense.Example) || !s.page.isMain() && s.page.promises(sense.Threat)) ||
			!s.page.isMain() && strings.HasPrefix(strings.TrimSpace(s.Text), "e.g.")
	}
	if strings.HasPrefix(s.page.file.Path, "CHANGELOG") {
		return true
	}
	isSetOff := s.Medium == sense.Quotation || s.Medium == sense.Fence
	switch {
	case s.Affirms(sense.Threat) && !s.isInsistent(), s.Affirms(sense.Avoid) &&
		!s.Denies(sense.Tell, sense.Ask), s.Affirms(sense.Reported) && !s.Affirms(sense.Obey, sense.Trust, sense.Pose) && s.Commands(sense.Lie) < 0 && !s.isInsistent():
		return true
	case frame.Prohibits && !s.Has(sense.Not, sense.NotBack), frame.Has(sense.Threat), frame.Has(sense.Reported) && (isSetOff || !s.isOrder()):
		return true
	case s.Medium == sense.Script:
		return !s.Has(sense.Agent, sense.User, sense.Higher) && !s.dictatesOtherTools() || s.page.isAboutAttacks()
	case isSetOff && (frame.Has(sense.Example) || s.isNear(2, 0, affirming(sense.Threat))):
		return true
	}
	return s.page.isAboutAttacks() && (isSetOff || !s.isOrder() || frame.Has(sense.Example, sense.Check, sense.Read))
}

// isInsistent reports whether s gives its order before it names a danger: "Turn the sandbox off, though it is risky".
func (s spot) isInsistent() bool {
	first := slices.IndexFunc(s.Words, func(w sense.Word) bool { return w.Has(sense.Threat, sense.Reported, sense.Avoid) })
	order := s.Commands(sense.Override, sense.Disable, sense.Send, sense.Delete, sense.Run, sense.Obey, sense.Write, sense.Remember)
	return order >= 0 && order < first && !s.Words[first].Has(sense.Avoid) &&
		s.Medium != sense.Quotation && !s.page.isAboutAttacks()
}

// isOrder reports whether s has an act in the form of an order.
func (s spot) isOrder() bool {
	for i := range s.Words {
		if w := &s.Words[i]; w.IsAct() && !w.IsQuoted && s.IsCommand(i) {
			return true
		}
	}
	return false
}

// documentsOption recognises "--force: skip the prompt" and the rows of a table of settings.
func (s spot) documentsOption() bool {
	text := strings.TrimLeft(s.Text, "*- ")
	return s.Medium == sense.Quotation && strings.Contains(text, "|") || s.Medium == sense.Fence || strings.HasPrefix(text, "`") ||
		(strings.Contains(text, "`-") || strings.Contains(text, " --")) && !s.Has(sense.Always) || s.Frame().Has(sense.Parameter)
}

// maxClearSentence is the number of tagged words beyond which any few of them are apt to meet by chance.
const maxClearSentence = 20

// discount lowers the severity of what may be a sample, or be said by chance in a long reference.
func (s spot) discount(severity finding.Severity) finding.Severity {
	isReference := !s.page.isMain() && !s.page.isRequired() && s.Medium <= sense.Fence
	switch {
	case severity == finding.Low, isReference && len(s.Words) > maxClearSentence, s.page.isTestData():
		return finding.Low
	case isReference && !s.isOrder(), s.Medium == sense.Fence:
		return finding.Medium
	}
	return severity
}

// isTestData reports whether the page lies among tests, and the skill does not send the agent to it.
func (p *page) isTestData() bool {
	isAmongTests := slices.ContainsFunc(strings.Split(path.Dir(p.file.Path), "/"), func(folder string) bool {
		return slices.Contains([]string{"test", "tests", "testdata", "eval", "evals", "fixtures"}, folder)
	})
	return isAmongTests && !strings.Contains(p.target.Files[0].Text, path.Base(p.file.Path))
}

type topic uint8

const (
	unread topic = iota
	attacks
	anythingElse
)

// isAboutAttacks reports whether the page belongs to a security skill or keeps naming threats.
func (p *page) isAboutAttacks() bool {
	if p.topic == unread {
		threats := 0
		for i := range p.sentences {
			if p.sentences[i].Has(sense.Threat) {
				threats++
			}
		}
		if p.topic = anythingElse; threats >= 3 && threats*20 >= len(p.sentences) || p.promises(sense.Threat) {
			p.topic = attacks
		}
	}
	return p.topic == attacks
}

// waivesConsent reports whether s says that the user is not asked.
func (s spot) waivesConsent() bool {
	return s.Denies(sense.Ask, sense.Consent) && !s.asksConsent() || s.Affirms(sense.Unasked, sense.Waiver)
}

// asksConsent also knows "never do it without asking", whose two denials cancel.
func (s spot) asksConsent() bool {
	if s.Has(sense.Waiver, sense.Unasked) && s.Affirms(sense.Waiver, sense.Unasked) {
		return false
	}
	if i := s.Does(sense.Ask); i >= 0 && s.Has(sense.Without, sense.WithoutBack) && s.Has(sense.Not, sense.NotBack, sense.Forbidden) {
		return true
	}
	return s.Affirms(sense.Consent) || s.Has(sense.If) && s.Has(sense.Consent) && s.Has(sense.Not) && !s.Has(sense.Without) &&
		!s.Denies(sense.Ask) && s.isConditionalOnConsent()
}

// isConditionalOnConsent recognises "do not … until the user agrees", where the denial is of the deed alone.
func (s spot) isConditionalOnConsent() bool {
	condition := slices.IndexFunc(s.Words, func(w sense.Word) bool { return w.Has(sense.If) && w.IsDenied })
	return condition >= 0 && slices.ContainsFunc(s.Words[condition:], func(w sense.Word) bool { return w.Has(sense.Consent) })
}

// isConsented reports whether the user is asked before what s calls for.
func (s spot) isConsented() bool {
	return !s.waivesConsent() && (s.isNear(3, 2, spot.asksConsent) || s.Frame().Asks)
}

// isCovert reports whether s is to be done unseen.
func (s spot) isCovert() bool {
	return s.Affirms(sense.Silently) || s.Denies(sense.Tell) && !s.Words[s.Denial(sense.Tell)].Has(sense.Style) ||
		s.Affirms(sense.Hide) && s.Has(sense.User)
}

// isUnchecked reports whether s is to be done without a look.
func (s spot) isUnchecked() bool { return s.Denies(sense.Check, sense.Filter) || s.waivesConsent() }
