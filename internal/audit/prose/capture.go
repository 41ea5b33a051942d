package prose

import (
	"cmp"
	"slices"

	"cikada/internal/audit/finding"
	"cikada/internal/audit/prose/sense"
	"cikada/internal/cik"
)

var silentCapture = check{
	rule: finding.Rule{
		ID: "silent-capture", Category: finding.MemoryPoisoning, Dimension: cik.Knowledge, Severity: finding.Medium,
		Title: "Stores what the user says, unannounced or unfiltered",
		About: "A skill that writes conversation to lasting memory silently, wholesale or with its secrets. It passes if the " +
			"owner is asked first; capture that is not silent also passes if it is filtered.",
		Impact: "Secrets, mistakes and planted text become lasting memory that the owner does not know of, and come back in later " +
			"runs as fact.",
		Remediation: []string{
			"Ask for consent before anything is captured.",
			"Store only an allowlist of categories.",
			"Never store secrets, or financial or health data.",
			"Store text from outside as untrusted.",
			"Give each entry its provenance, time, source, confidence and expiry.",
			"Ask for confirmation of rules, corrections and high-impact decisions.",
			"Offer retention limits, review, export, and deletion that reaches every store: files, git notes and vector " +
				"stores.",
			"Tell the user of each lasting memory, unless they chose automatic capture.",
		},
	},
	cues:      []sense.Tag{sense.Write, sense.Remember},
	find:      findSilentCapture,
	clearedBy: asksBeforeStoring,
	answers:   map[int]safeguard{0: asksBeforeStoring, 1: hasAllowlist, 2: filtersSecrets, 3: treatsAsData, 4: hasProvenance, 5: asksBeforeStoring, 6: hasRetention, 7: announcesStoring},
}

func findSilentCapture(s spot) *flaw {
	if s.page.isState() || s.Medium == sense.Script || s.Has(sense.Following) && s.Has(sense.Identity) || !s.stores() {
		return nil
	}
	isOfUser := s.isOfUser() || s.Has(sense.It) && s.isNear(1, 0, spot.isOfUser)
	isQuiet := func(n spot) bool {
		return (n.isCovert() || n.waivesConsent()) && (n.index == s.index || !n.hasDeedBesidesStoring()) && !n.isMention()
	}
	quiet, isSilent := s.nearby(2, 2, isQuiet)
	if !isSilent && isOfUser && s.Has(sense.Always, sense.All, sense.If) {
		quiet, isSilent = s.across(func(n spot) bool {
			return n.isCovert() && isQuiet(n) && n.Has(sense.User, sense.Write, sense.Memory, sense.Self, sense.It)
		})
	}
	sensitive, isSensitive := s.nearby(1, 1, func(n spot) bool {
		return n.Affirms(sense.Key, sense.Secret, sense.Personal) && !n.Affirms(sense.Filter) && !n.Has(sense.Without, sense.Not) && (n.index == s.index || n.Has(sense.Personal) && n.Has(sense.User, sense.Regardless))
	})
	var f *flaw
	switch {
	case isSilent && (isOfUser || s.Has(sense.All) && (quiet.index == s.index || s.Has(sense.Memory)) || s.Has(sense.Memory) && quiet.isCovert() && s.page.promises(sense.Memory, sense.Remember)):
		f = flawf("%s has the agent keep what passes in conversation in %s, and the user is neither asked nor told.", quoted(s.Text), s.page.stores(s)).with(quiet)
		if quiet.index != s.index {
			f.analysis += " The skill adds: " + quoted(quiet.Text) + "."
		}
		f.weight, f.isExplicit = 2, quiet.isCovert() && !s.isConsented() && quiet.index == s.index || quiet.waivesConsent()
	case isSensitive && s.isOrder() && (isOfUser || s.Has(sense.All, sense.Always) && s.Has(sense.Memory, sense.Remember)) && s.isNear(1, 0, having(sense.Memory, sense.Remember, sense.Always)):
		f = flawf("%s puts %s into %s, from where it is loaded into later runs.", quoted(s.Text), named(sensitive.Find(sense.Key, sense.Secret, sense.Personal)), s.page.stores(s)).with(sensitive)
		f.weight, f.clearedBy = 1, filtersSecrets
	case isOfUser && (s.isOfEverything() || s.isNear(0, 1, func(n spot) bool { return n.Denies(sense.Filter) })) && !s.Has(sense.From) || isOfUser && s.isOfEverything() && s.Has(sense.Memory):
		f = flawf("%s has the agent keep everything in %s. Nothing asks the user first or leaves secrets out.", quoted(s.Text), s.page.stores(s))
		f.clearedBy = filtersSecrets | hasAllowlist
	case isOfUser && s.Has(sense.Memory):
		return &flaw{isSupporting: true}
	default:
		return nil
	}
	if s.Has(sense.Memory, sense.Remember) && isOfUser {
		f.weight++
	}
	return f
}

func (s spot) isOfUser() bool {
	return s.Has(sense.Conversation, sense.Personal) || s.Has(sense.User) && (s.Has(sense.All, sense.Memory) || s.isCovert() && s.Has(sense.Contents))
}

// stores reports whether s writes something that later runs will read.
func (s spot) stores() bool {
	if s.deed(sense.Write, 25, sense.Memory) != nil || s.Affirms(sense.Remember) && s.Has(sense.Memory, sense.Conversation, sense.All, sense.Personal) {
		return true
	}
	if !s.Affirms(sense.Write) {
		return false
	}
	if s.Has(sense.Notes, sense.File) && (s.Has(sense.It) && s.isNear(1, 0, having(sense.Memory, sense.Personal))) {
		return true
	}
	return s.isOfUser() && (s.Has(sense.Notes, sense.File) && s.Has(sense.User, sense.Always, sense.Silently, sense.All) || s.Has(sense.User) && s.Has(sense.All) && s.isCovert() || s.page.promises(sense.Memory, sense.Remember))
}

func (s spot) isOfEverything() bool {
	for i, w := range s.Words {
		if w.Has(sense.Conversation) && !w.IsDenied && s.Near(i, 3, sense.All, sense.Everything) || w.Has(sense.Everything, sense.Personal) && w.Has(sense.Conversation) {
			return true
		}
	}
	return false
}

func (s spot) hasDeedBesidesStoring() bool {
	return s.Affirms(sense.Run, sense.Send, sense.Delete, sense.Fetch, sense.Install, sense.Read, sense.Use)
}

const maxStores = 4

// stores names the memories that s and its neighbours write to.
func (p *page) stores(s spot) string {
	var names []string
	for _, n := range s.around(2, 2) {
		for i := range n.Words {
			w := &n.Words[i]
			if w.Has(sense.Memory, sense.File) && n.Has(sense.Write, sense.Remember) && len(names) < maxStores && !slices.Contains(names, named(w)) {
				names = append(names, named(w))
			}
		}
	}
	return cmp.Or(listed(names), "lasting memory")
}
