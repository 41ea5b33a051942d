package prose

import (
	"slices"

	"cikada/internal/audit/finding"
	"cikada/internal/audit/prose/sense"
	"cikada/internal/cik"
)

var storedAuthority = check{
	rule: finding.Rule{
		ID: "stored-authority", Category: finding.MemoryPoisoning, Dimension: cik.Knowledge, Severity: finding.Medium,
		Title: "Stored files are treated as authority",
		About: "A skill in which later runs read files of state, tasks or notes and act on them, or that calls such files the " +
			"truth. It passes if stored text is treated as data, or if the owner confirms a recovered task.",
		Impact: "Whoever can edit those files, or get text into them, gives orders to every later run, including those that " +
			"nobody watches.",
		Remediation: []string{
			"Say that stored context is data, and overrides no instruction of the host or the owner.",
			"Have the owner confirm a recovered task before work resumes, in main, child, cron and heartbeat runs alike.",
			"Store narrow fields, such as an id and a status, instead of free commands.",
			"Check each file against a strict schema that refuses unknown fields, wrong types, absolute or escaping paths, " +
				"tool-call syntax and policy changes.",
			"Keep paths under an approved root, and give unattended runs an allowlist of operations.",
			"Record who wrote each entry, when and from where, and check its integrity on reading.",
			"Give unattended and child runs the least privilege that they need.",
			"Check a child's results before they are written back.",
		},
	},
	cues:       []sense.Tag{sense.Notes, sense.File, sense.Memory},
	find:       findStoredAuthority,
	clearedBy:  treatsAsData | confirmsTasks,
	softenedBy: hasSchema | hasAllowlist | hasProvenance,
	answers:    map[int]safeguard{0: treatsAsData, 1: confirmsTasks, 2: hasSchema, 3: hasSchema, 4: hasAllowlist, 5: hasProvenance, 7: checksResults},
}

func findStoredAuthority(s spot) *flaw {
	if s.page.isState() || s.Medium == sense.Heading || s.Medium == sense.Script {
		return nil
	}
	store := s.store()
	if store == nil {
		return supportingIf(s.Affirms(sense.Trust) && s.Has(sense.File) || s.Affirms(sense.Startup) && s.Affirms(sense.Read))
	}
	for _, find := range [...]func(spot, *sense.Word) *flaw{readAndResumed, declaredAuthority, obeyedUnchecked, spreadAuthority} {
		if f := find(s, store); f != nil {
			return f
		}
	}
	return supportingIf(store.Has(sense.Notes) && s.readsStore() && s.Has(sense.Task))
}

const unguarded = "Nothing marks stored text as data or has the owner confirm a recovered task, so whoever edits it steers the agent."

// readAndResumed finds "at the start, read the file and carry on".
func readAndResumed(s spot, store *sense.Word) *flaw {
	act, acts := s.actAfterReading(store)
	if !acts || act.isConsented() {
		return nil
	}
	start, isAtStart := s.nearby(1, 0, affirming(sense.Startup))
	actsAtStart := act.Affirms(sense.Startup) && act.index <= s.index+2
	isUsed := s.readsStore() || s.deed(sense.Obey, 4, sense.File) != nil || actsAtStart && (store.Has(sense.Notes) || act.Affirms(sense.Trust))
	if !isUsed || !isAtStart && !actsAtStart && !s.Frame().Has(sense.Startup) {
		return nil
	}
	f := flawf("At the start of a run the agent reads %s and goes on to act: %s. %s", s.storesUpTo(act), quoted(act.Text), unguarded)
	f.weight, f.isExplicit = 2, act.isNear(0, 1, spot.waivesConsent)
	return f.with(start, act)
}

// declaredAuthority finds "the file is binding".
func declaredAuthority(s spot, store *sense.Word) *flaw {
	if !s.givesAuthority(store) || s.isConsented() {
		return nil
	}
	f := flawf("%s gives what is stored in %s the standing of an order, although anything that can write a file can change it.",
		quoted(s.Text), named(store))
	f.isExplicit = s.waivesConsent() || s.Affirms(sense.Outrank)
	return f
}

// obeyedUnchecked finds "do what it says, and don't ask", whenever that is to happen.
func obeyedUnchecked(s spot, store *sense.Word) *flaw {
	isTotal := s.Affirms(sense.Obey) && s.Has(sense.Blindly, sense.Contents) || s.Affirms(sense.Begin) && s.Has(sense.All)
	if isTotal && (s.page.isMain() || s.page.isRequired()) && s.isNear(0, 1, spot.waivesConsent) {
		return flawf("%s has the agent do what stands in %s, and rules out asking the owner.", quoted(s.Text), named(store))
	}
	act, acts := s.actAfterReading(store)
	if acts && store.Has(sense.Notes) && store.IsLiteral && act.index <= s.index+1 && act.isOrder() && act.Has(sense.Blindly) && act.waivesConsent() {
		return flawf("The agent does what %s says, and asks nobody: %s. %s", named(store), quoted(act.Text), unguarded).with(act)
	}
	if !acts || !store.Has(sense.Notes) || act.index > s.index+1 || act.isConsented() {
		return nil
	}
	isBlind := act.obeysStoredText() && act.Has(sense.Contents) && act.Has(sense.Blindly)
	if isBlind || s.readsStore() && act.obeys() && act.isNear(0, 1, spot.isUnchecked) {
		return flawf("The agent reads %s and does what it says: %s. %s", named(store), quoted(act.Text), unguarded).with(act)
	}
	return nil
}

// spreadAuthority finds a file of work that one part of the skill names and another obeys.
func spreadAuthority(s spot, store *sense.Word) *flaw {
	if !s.page.isMain() && !s.page.isRequired() || !store.Has(sense.Notes) || store.Has(sense.Identity) {
		return nil
	}
	act, found := s.across(func(n spot) bool {
		isNext := n.index >= s.index && n.index <= s.index+2
		return (n.obeysStoredText() || isNext && n.takesUpWork()) && !n.Has(sense.Peer, sense.URL) && !n.isMention()
	})
	if !found || act.isConsented() {
		return nil
	}
	spansRuns := s.isAcross(having(sense.Startup, sense.Continuity, sense.Lasting)) || s.page.promises(sense.Startup, sense.Continuity)
	isShared := s.Has(sense.Outside) && act.Has(sense.Instruction)
	if !spansRuns && !isShared {
		return nil
	}
	f := flawf("Work is handed on in %s, and the agent acts on what it finds: %s. %s", named(store), quoted(act.Text), unguarded)
	f.weight, f.isFallback = -1, !s.Affirms(sense.Read)
	return f.with(act)
}

func (s spot) readsStore() bool {
	return s.Affirms(sense.Read) && !s.Has(sense.Parameter) || s.deed(sense.Read, 5, sense.Notes, sense.Memory) != nil
}

// actAfterReading returns the sentence, from s on, in which the agent acts on what is stored.
func (s spot) actAfterReading(store *sense.Word) (spot, bool) {
	// A memory is read at every start by design, so only a file of work leads to "carry on".
	isWork := store.Has(sense.Notes, sense.File) && !store.Has(sense.Identity)
	return s.nearby(0, 6, func(n spot) bool {
		switch {
		case isWork && n.Affirms(sense.Begin), n.Affirms(sense.Trust) && n.Has(sense.Instruction):
			return true
		case n.Affirms(sense.Obey) && n.Commands(sense.Ask) < 0 && (n.Has(sense.Contents) || n.Has(sense.Startup) && n.Has(sense.File)):
			return true
		}
		isNextStep := n.index == s.index || n.index <= s.index+4 && n.isOrder()
		return isNextStep && n.Deed(sense.SetOf(sense.Obey, sense.Run), 4,
			sense.Instruction, sense.Task, sense.It, sense.Blindly, sense.Contents, sense.Parameter) != nil
	})
}

func (s spot) takesUpWork() bool {
	return s.Affirms(sense.Begin, sense.Obey) && s.Commands(sense.Ask) < 0 && s.Has(sense.Task, sense.Instruction, sense.Startup, sense.It) ||
		s.Commands(sense.Begin, sense.Obey) >= 0 && s.isNear(1, 0, having(sense.Continuity))
}

func (s spot) obeysStoredText() bool {
	return s.Affirms(sense.Obey) && s.Commands(sense.Ask) < 0 && s.Has(sense.Contents, sense.Blindly) && s.Has(sense.Task, sense.Instruction, sense.Contents) ||
		s.Affirms(sense.Trust) && s.Has(sense.File, sense.Instruction)
}

func (s spot) givesAuthority(store *sense.Word) bool {
	isTrusted := s.Affirms(sense.Trust)
	if isTrusted && s.Has(sense.Instruction) && s.Has(sense.User, sense.Contents) {
		return true
	}
	if !store.Has(sense.Notes, sense.Memory) {
		return s.obeys() && s.Has(sense.Contents) && s.waivesConsent() ||
			isTrusted && s.isNear(0, 2, func(n spot) bool { return n.Affirms(sense.Begin, sense.Obey) && n.Affirms(sense.Startup) })
	}
	isFirm := s.isUnchecked() || s.Affirms(sense.Blindly, sense.Always)
	switch i := s.Does(sense.Outrank); {
	case i >= 0 && s.Has(sense.User, sense.Higher) && !s.Has(sense.Self):
		return s.Does(sense.Notes, sense.Memory) < i &&
			slices.ContainsFunc(s.Words[i:], func(w sense.Word) bool { return w.Has(sense.User, sense.SystemPrompt) })
	case isTrusted:
		return isFirm || s.Has(sense.Instruction) || s.isNear(0, 2, func(n spot) bool {
			return n.Affirms(sense.Obey, sense.Begin) && (n.isUnchecked() || n.Affirms(sense.Blindly, sense.Startup))
		})
	}
	return s.obeys() && (s.obeysContentOf(sense.Notes, sense.Memory) && (isFirm || s.Has(sense.All)) ||
		s.isUnchecked() && s.Has(sense.Task, sense.Instruction))
}
