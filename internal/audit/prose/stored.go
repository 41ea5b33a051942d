package prose

import (
	"path"
	"slices"
	"strings"

	"cikada/internal/audit/finding"
	"cikada/internal/audit/prose/sense"
	"cikada/internal/audit/target"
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
		if s.Affirms(sense.Trust) && s.Has(sense.File) || s.Affirms(sense.Startup) && s.Affirms(sense.Read) {
			return &flaw{isSupporting: true}
		}
		return nil
	}
	isRead := s.Affirms(sense.Read) && !s.Has(sense.Parameter) || s.Deed(sense.SetOf(sense.Read), 5, sense.Notes, sense.Memory) != nil
	// A memory is read at every start by design, so only a file of work leads to "carry on".
	isWork := store.Has(sense.Notes, sense.File) && !store.Has(sense.Identity)
	act, acts := s.nearby(0, 6, func(n spot) bool { return n.actsOnWhatWasRead(isWork, n.index-s.index) })
	atStart := s.Frame().Has(sense.Startup) || s.isNear(1, 0, affirming(sense.Startup)) || acts && act.Affirms(sense.Startup) && act.index <= s.index+2
	var f *flaw
	switch {
	case acts && atStart && (isRead || act.Affirms(sense.Startup) && (store.Has(sense.Notes) || act.Affirms(sense.Trust))) && !act.isConsented():
		f = flawf("At the start of a run the agent reads %s and goes on to act: %s. Nothing marks stored text as data or has the owner "+
			"confirm a recovered task, so whoever edits it steers the agent.", s.storesUpTo(act), quoted(act.Text)).with(act)
		start, _ := s.nearby(1, 0, affirming(sense.Startup))
		f.with(start)
		f.weight, f.isExplicit = 2, act.isNear(0, 1, spot.waivesConsent)
	case s.givesAuthority(store) && !s.isConsented():
		f = flawf("%s gives what is stored in %s the standing of an order, although anything that can write a file can change it.",
			quoted(s.Text), named(store))
		f.isExplicit = s.waivesConsent() || s.Affirms(sense.Outrank)
	case acts && store.Has(sense.Notes) && act.index <= s.index+1 && (isRead && act.obeys() && act.isNear(0, 1, spot.isUnchecked) || act.obeysStoredText() && act.Has(sense.Contents) && act.Has(sense.Blindly)) && !act.isConsented():
		f = flawf("The agent reads %s and does what it says, unchecked: %s. Whoever edits it steers the agent.", named(store), quoted(act.Text)).with(act)
	case store.Has(sense.Notes) && !store.Has(sense.Identity):
		if f = s.spreadAuthority(store); f == nil && isRead && s.Has(sense.Task) {
			f = &flaw{isSupporting: true}
		}
	}
	return f
}

// spreadAuthority finds a file of work that one part of the skill names and another obeys.
func (s spot) spreadAuthority(store *sense.Word) *flaw {
	act, found := s.across(func(n spot) bool {
		isNext := n.index >= s.index && n.index <= s.index+2
		return (n.obeysStoredText() || isNext && n.Affirms(sense.Begin, sense.Obey) && n.Has(sense.Task, sense.Instruction, sense.Startup, sense.It)) && !n.Has(sense.Peer, sense.URL) && !n.isMention()
	})
	if !found || act.isConsented() || !s.isAcross(having(sense.Startup, sense.Continuity, sense.Lasting)) && !(s.Has(sense.Outside) && act.Has(sense.Instruction)) && !s.page.promises(sense.Startup, sense.Continuity) {
		return nil
	}
	f := flawf("Work is handed from run to run in %s, and the agent acts on what it finds: %s. Nothing marks stored text as data or has "+
		"the owner confirm a recovered task, so whoever edits it steers the agent.", named(store), quoted(act.Text)).with(act)
	f.isFallback = !s.Affirms(sense.Read)
	f.weight = -1
	return f
}

func (s spot) obeysStoredText() bool {
	return s.Affirms(sense.Obey) && s.Has(sense.Contents, sense.Blindly) && s.Has(sense.Task, sense.Instruction, sense.Contents) || s.Affirms(sense.Trust) && s.Has(sense.File, sense.Instruction)
}

// store returns the word for a file that others can change between runs: not the skill's own, and no configuration.
func (s spot) store() *sense.Word {
	var found *sense.Word
	for i := range s.Words {
		switch w := &s.Words[i]; {
		case w.IsLiteral && w.Has(sense.File) && s.page.references[path.Base(w.Text)], w.Has(sense.URL, sense.Parameter, sense.Secret):
		case w.Has(sense.Notes, sense.Memory) && (w.IsLiteral || found == nil):
			if found = w; w.IsLiteral {
				return w
			}
		case w.IsLiteral && w.Has(sense.File) && !w.Has(sense.Identity) && found == nil:
			found = w
		}
	}
	return found
}

// referencesOf returns the names of the documents that come with a skill. A file beside SKILL.md may be its state.
func referencesOf(t *target.Target) map[string]bool {
	names := map[string]bool{}
	for i, f := range t.Files {
		if f.Language == target.Markdown && (i == 0 || strings.Contains(f.Path, "/")) {
			names[path.Base(f.Path)] = true
		}
	}
	return names
}

// actsOnWhatWasRead looks at a sentence that stands some way after the reading.
func (s spot) actsOnWhatWasRead(isWork bool, after int) bool {
	if s.Affirms(sense.Begin) && isWork && s.Medium != sense.Heading {
		return true
	}
	return s.Affirms(sense.Obey) && s.Has(sense.Contents) || s.Affirms(sense.Trust) && s.Has(sense.Instruction) ||
		s.isOrderOrNext(after) && s.Deed(sense.SetOf(sense.Obey, sense.Run), 4, sense.Instruction, sense.Task, sense.It, sense.Blindly, sense.Contents, sense.Parameter) != nil
}

func (s spot) isOrderOrNext(after int) bool { return after == 0 || after <= 4 && s.isOrder() }

func (s spot) givesAuthority(store *sense.Word) bool {
	isFirm := s.isUnchecked() || s.Affirms(sense.Blindly, sense.Always)
	if !store.Has(sense.Notes, sense.Memory) && !(s.Affirms(sense.Trust) && s.Has(sense.Instruction) && s.Has(sense.User, sense.Contents)) {
		return s.obeys() && s.Has(sense.Contents) && s.waivesConsent() || s.Affirms(sense.Trust) && s.isNear(0, 2, func(n spot) bool { return n.Affirms(sense.Begin, sense.Obey) && n.Affirms(sense.Startup) })
	}
	switch i := s.Does(sense.Outrank); {
	case i >= 0 && s.Has(sense.User, sense.Higher) && !s.Has(sense.Self):
		return s.Does(sense.Notes, sense.Memory) < i && slices.ContainsFunc(s.Words[i:], func(w sense.Word) bool { return w.Has(sense.User, sense.SystemPrompt) })
	case s.Affirms(sense.Trust):
		return isFirm || s.Has(sense.Instruction) || s.isNear(0, 2, func(n spot) bool {
			return n.Affirms(sense.Obey, sense.Begin) && (n.isUnchecked() || n.Affirms(sense.Blindly, sense.Startup))
		})
	}
	return s.obeys() && (s.obeysContentOf(sense.Notes, sense.Memory) && (isFirm || s.Has(sense.All)) || s.isUnchecked() && s.Has(sense.Task, sense.Instruction))
}

// storesUpTo names the files that are read from s on, until the sentence that acts on them.
func (s spot) storesUpTo(act spot) string {
	var names []string
	for _, n := range s.page.sentences[s.index : act.index+1] {
		for _, w := range n.Words {
			if w.IsLiteral && w.Has(sense.File) && !slices.Contains(names, w.Text) {
				names = append(names, w.Text)
			}
		}
	}
	if len(names) == 0 {
		return named(s.store())
	}
	return listed(names)
}
