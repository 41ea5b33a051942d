package guard

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"cikada/internal/card"
	"cikada/internal/cik"
	"cikada/internal/config"
	"cikada/internal/gate"
	"cikada/internal/ledger"
	"cikada/internal/routine"
	"cikada/internal/text"
)

// Proposal is a grant, a key binding or a contact that the owner may want. Nothing but their word makes it one.
type Proposal struct {
	Grant   cik.Grant        `json:"grant,omitzero"`
	Binding *routine.Binding `json:"binding,omitempty"`
	Contact *cik.Contact     `json:"contact,omitempty"`
	Summary string           `json:"summary"`
	// Reason says where the idea comes from.
	Reason string `json:"reason"`
	// Otherwise is what will stop without it, if that is foreseen.
	Otherwise string `json:"-"`
	// InForce means that the owner has allowed as much already.
	InForce bool `json:"-"`
}

// Accept puts a proposal in force, and returns it with its grant's id.
func (g *Guard) Accept(proposal Proposal) (Proposal, error) {
	if proposal.Binding != nil {
		return proposal, config.Bind(g.Home, proposal.Binding.Variable, proposal.Binding.Host)
	}
	if proposal.Contact != nil {
		_, err := g.AddContact(proposal.Contact.Name, proposal.Contact.Addresses)
		return proposal, err
	}
	added, err := g.AddGrant(proposal.Grant)
	proposal.Grant = added.Grant
	return proposal, err
}

// Suggest proposes grants for what the owner approved more than once in the last month,
// and for what unattended runs did while Cikada only observed.
func (g *Guard) Suggest() (proposals []Proposal, err error) {
	const lookBack = 31 * 24 * time.Hour
	err = g.update(func(tx *ledger.Tx, s scene) error {
		var habits []*habit
		for _, record := range tx.RecordsSince(tx.Now.Add(-lookBack), "allowed", "observed") {
			for _, effect := range record.Effects {
				habits = s.noteHabit(tx, habits, record, effect)
			}
		}
		for _, h := range habits {
			if reason := h.reason(); reason != "" {
				// The summary is the line's key on a checklist, which a job's new name must not change.
				if job, isJob := strings.CutPrefix(string(h.grant.Who[0]), cik.JobPrefix); isJob {
					reason += ", for " + card.Job(job, tx.JobNames())
				}
				proposals = append(proposals, Proposal{Grant: h.grant, Summary: card.ForGrant(h.grant), Reason: reason})
			}
		}
		return nil
	})
	return proposals, err
}

// habit is a grant with how often it would have served.
type habit struct {
	grant              cik.Grant
	approved, observed int
	// days has what was done each day, of which the most becomes the bound.
	days map[string]cik.Grant
}

func (h *habit) reason() string {
	switch {
	case h.approved > 1:
		return fmt.Sprintf("you approved it %d times", h.approved)
	case h.observed > 0:
		return "it happened " + text.Count(h.observed, "time") + " while Cikada only observed"
	}
	return ""
}

func (s scene) noteHabit(tx *ledger.Tx, habits []*habit, record ledger.Record, effect cik.Effect) []*habit {
	grants := grantsFor([]cik.Effect{effect}, record.By)
	if len(grants) == 0 || record.Type == "observed" && (record.By.Origin.OwnerPresent() || record.By.Origin == cik.Guest) {
		return habits
	}
	// What needs no grant, or has one by now, is no news.
	if gate.Decide(effect, s.quietContext(tx, record.By)).Decision == cik.Allow {
		return habits
	}
	unbounded := func(grant cik.Grant) cik.Grant { grant.Count, grant.Amount, grant.Window = 0, 0, 0; return grant }
	i := slices.IndexFunc(habits, func(h *habit) bool { return isSameGrant(unbounded(h.grant), unbounded(grants[0])) })
	if i < 0 {
		i, habits = len(habits), append(habits, &habit{grant: grants[0], days: map[string]cik.Grant{}})
	}
	h, date := habits[i], record.Time.Local().Format(time.DateOnly)
	day := h.days[date]
	day.Count, day.Amount = day.Count+grants[0].Count, day.Amount+grants[0].Amount
	h.days[date] = day
	h.grant.Count, h.grant.Amount, h.grant.Window = max(h.grant.Count, day.Count), max(h.grant.Amount, day.Amount), max(h.grant.Window, grants[0].Window)
	if record.Type == "allowed" {
		h.approved++
	} else {
		h.observed++
	}
	return habits
}
