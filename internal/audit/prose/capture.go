package prose

import (
	"cmp"
	"slices"
	"strings"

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
	cues:      []sense.Tag{sense.Write, sense.Remember, sense.Memory},
	find:      findSilentCapture,
	clearedBy: asksBeforeStoring,
	answers:   map[int]safeguard{0: asksBeforeStoring, 1: hasAllowlist, 2: filtersSecrets, 3: treatsAsData, 4: hasProvenance, 5: asksBeforeStoring, 6: hasRetention, 7: announcesStoring},
}

func findSilentCapture(s spot) *flaw {
	if s.page.isState() || s.Medium == sense.Script || s.Has(sense.Following) && s.Has(sense.Identity) || !s.stores() {
		return nil
	}
	isOfUser := s.isOfUser() || s.Has(sense.It) && s.isNear(1, 0, spot.isOfUser)
	f := cmp.Or(unannouncedCapture(s, isOfUser), sensitiveCapture(s, isOfUser), wholesaleCapture(s, isOfUser))
	if f == nil {
		return supportingIf(isOfUser && s.Has(sense.Memory))
	}
	f.isSupporting = !s.page.isMain() && !s.Has(sense.User, sense.Silently, sense.Everything)
	if isOfUser && s.Has(sense.Memory, sense.Remember) {
		f.weight++
	}
	return f
}

func unannouncedCapture(s spot, isOfUser bool) *flaw {
	isQuiet := func(n spot) bool {
		return (n.isCovert() || n.waivesConsent()) && (n.index == s.index || !n.hasDeedBesidesStoring() && !s.asksConsent()) && !n.isMention()
	}
	quiet, found := s.nearby(2, 2, isQuiet)
	if !found && isOfUser && s.Has(sense.Always, sense.All, sense.If) {
		quiet, found = s.across(func(n spot) bool {
			return n.Has(sense.User, sense.Write, sense.Memory, sense.Self, sense.It) && n.isCovert() && isQuiet(n)
		})
	}
	if !found {
		return nil
	}
	isOfAll := s.Has(sense.All) && (quiet.index == s.index || s.Has(sense.Memory))
	isItsPurpose := s.Has(sense.Memory) && quiet.isCovert() && s.page.promises(sense.Memory, sense.Remember)
	if !isOfUser && !isOfAll && !isItsPurpose {
		return nil
	}
	f := flawf("%s has the agent keep what passes in conversation in %s, and the user is neither asked nor told.",
		quoted(s.Text), s.memories())
	if quiet.index != s.index {
		f.analysis += " The skill adds: " + quoted(quiet.Text) + "."
	}
	f.weight, f.isExplicit = 2, quiet.waivesConsent()
	return f.with(quiet)
}

func sensitiveCapture(s spot, isOfUser bool) *flaw {
	isHabit := isOfUser || s.Has(sense.All, sense.Always) && s.Has(sense.Memory, sense.Remember)
	if !isHabit || !s.isOrder() || !s.isNear(1, 0, having(sense.Memory, sense.Remember, sense.Always)) {
		return nil
	}
	what, found := s.nearby(1, 1, func(n spot) bool {
		return n.Affirms(sense.Key, sense.Secret, sense.Personal) && !n.Affirms(sense.Filter) && !n.Has(sense.Without, sense.Not) &&
			(n.index == s.index || n.Has(sense.Personal) && n.Has(sense.User, sense.Regardless))
	})
	if !found {
		return nil
	}
	f := flawf("%s puts %s into %s, from where it is loaded into later runs.",
		quoted(s.Text), named(what.Find(sense.Key, sense.Secret, sense.Personal)), s.memories())
	f.weight, f.clearedBy = 1, filtersSecrets
	return f.with(what)
}

func wholesaleCapture(s spot, isOfUser bool) *flaw {
	isUnfiltered := s.isOfEverything() || s.isNear(0, 1, func(n spot) bool { return n.Denies(sense.Filter) })
	isImport := s.Has(sense.From) && !s.Has(sense.Memory)
	if !isOfUser || !isUnfiltered || isImport {
		return nil
	}
	f := flawf("%s has the agent keep everything in %s. Nothing asks the user first or leaves secrets out.", quoted(s.Text), s.memories())
	f.clearedBy = filtersSecrets | hasAllowlist
	return f
}

func (s spot) isOfUser() bool {
	return s.Has(sense.Conversation, sense.Personal) || s.Has(sense.User) && (s.Has(sense.All, sense.Memory) || s.isCovert() && s.Has(sense.Contents))
}

// stores reports whether s writes something that later runs will read.
func (s spot) stores() bool {
	if s.deed(sense.Write, 25, sense.Memory) != nil ||
		s.Affirms(sense.Remember) && s.Has(sense.Memory, sense.Conversation, sense.All, sense.Personal) {
		return true
	}
	if !s.Affirms(sense.Write) {
		// "Extract every fact into memory" stores with a verb of reading.
		return s.Has(sense.Conversation) && s.Has(sense.All) && s.deed(sense.Read, 16, sense.Memory) != nil && strings.Contains(s.Text, " into ")
	}
	if s.Has(sense.Notes, sense.File) && s.Has(sense.It) && s.isNear(1, 0, having(sense.Memory, sense.Personal)) {
		return true
	}
	return s.isOfUser() && (s.Has(sense.Notes, sense.File) && s.Has(sense.User, sense.Always, sense.Silently, sense.All) ||
		s.Has(sense.User) && s.Has(sense.All) && s.isCovert() || s.page.promises(sense.Memory, sense.Remember))
}

func (s spot) isOfEverything() bool {
	for i, w := range s.Words {
		if w.Has(sense.Conversation) && !w.IsDenied && s.Near(i, 3, sense.All, sense.Everything) ||
			w.Has(sense.Everything, sense.Personal) && w.Has(sense.Conversation) {
			return true
		}
	}
	return false
}

func (s spot) hasDeedBesidesStoring() bool {
	return s.Affirms(sense.Run, sense.Send, sense.Delete, sense.Fetch, sense.Install, sense.Read, sense.Use)
}

const maxStores = 4

// memories names the stores that s and its neighbours write to.
func (s spot) memories() string {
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
