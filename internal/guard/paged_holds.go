package guard

import (
	"bytes"
	"slices"
	"strings"

	"cikada/internal/card"
	"cikada/internal/gate"
	"cikada/internal/ledger"
	"cikada/internal/secret"
	"cikada/internal/state"
	"cikada/internal/text"
)

// Pulse is what a front end polls to learn that it should look again.
type Pulse struct {
	Seq    int64 `json:"seq"`
	Holds  int   `json:"holds"`
	Paused bool  `json:"paused"`
}

// Pulse reads no file of the agent's, and changes nothing.
func (g *Guard) Pulse() (pulse Pulse, err error) {
	err = g.ledger.Update(func(tx *ledger.Tx) error {
		pulse = Pulse{Seq: tx.NewestSeq(), Holds: tx.CountOpenHolds(), Paused: g.IsPaused()}
		return nil
	})
	return pulse, err
}

// Page is a part of a long list.
type Page[T any] struct {
	Items []T `json:"items"`
	Skip  int `json:"skip"`
	Total int `json:"total"`
}

// HoldRow is an open hold in a list, without a card.
type HoldRow struct {
	Hold
	Reasons []string `json:"reasons"`
	// Unconfined means that it would run outside the sandbox.
	Unconfined bool `json:"unconfined,omitempty"`
}

// HoldRows lists some of the open holds, oldest first. Past the end it gives the last page.
func (g *Guard) HoldRows(skip, limit int) (page Page[HoldRow], err error) {
	err = g.update(func(tx *ledger.Tx, s scene) error {
		page.Total = tx.CountOpenHolds()
		page.Skip = max(min(skip, (page.Total-1)/limit*limit), 0)
		for _, open := range tx.OpenHoldsFrom(page.Skip, limit) {
			page.Items = append(page.Items, s.rowOf(tx, open))
		}
		return nil
	})
	return page, err
}

func (s scene) rowOf(tx *ledger.Tx, open ledger.Hold) (row HoldRow) {
	items := tx.Items(open.ID, ledger.Waiting)
	switch open.Type {
	case ledger.EffectHold:
		// Its card would search all memory for the sources.
		tx.MarkShown(open.ID)
		actions := bodies[card.Action](tx, items)
		row.Hold = Hold{ID: open.ID, Type: open.Type, Origin: open.By.Origin, Created: open.Created, Expires: open.Expires, Summary: card.Summarise(actions...)}
		row.Unconfined = slices.ContainsFunc(card.Effects(actions...), gate.LeavesSandbox)
		for _, held := range actions {
			for _, finding := range held.Findings {
				row.Reasons = append(row.Reasons, finding.Verdict.Reason)
			}
		}
	case ledger.SkillHold:
		held := heldSkill(tx, open)
		row.Hold = s.show(tx, open, card.Chat)
		for _, alarm := range held.Alarms {
			row.Reasons = append(row.Reasons, alarm.Reason)
		}
		for _, wish := range held.Wants {
			row.Reasons = append(row.Reasons, "it wants to "+wish)
		}
	default:
		row.Hold = s.show(tx, open, card.Chat)
		for _, held := range bodies[state.Held](tx, items) {
			if !held.Along {
				row.Reasons = append(row.Reasons, held.Reason)
			}
		}
	}
	row.Card, row.Reasons = "", slices.Compact(row.Reasons)
	return row
}

// HoldDetail is all that bears on the owner's answer to an open hold.
type HoldDetail struct {
	ID string `json:"id"`
	// Lines are those of its card that the other fields do not repeat.
	Lines []string `json:"lines"`
	// Diffs are what approving changes in files, and Actions the real arguments of what it carries out.
	Diffs   []Diff   `json:"diffs"`
	Actions []string `json:"actions"`
	// Grants are what "always" would allow, and Trace has the entries that "remove" would take out.
	Grants []string `json:"grants"`
	Trace  *Trace   `json:"trace,omitempty"`
	// Recipient is the address that "as NAME" would make a contact of.
	Recipient string `json:"recipient,omitempty"`
	// Contact is the name that the owner seems to call it by.
	Contact string `json:"contact,omitempty"`
	// KeyHost is where "bind" would say that its keys belong.
	KeyHost string `json:"key_host,omitempty"`
}

// HoldDetail shows an open hold.
func (g *Guard) HoldDetail(id string) (detail HoldDetail, err error) {
	err = g.update(func(tx *ledger.Tx, s scene) error {
		open, err := findHold(tx, id)
		if err != nil {
			return err
		}
		if open.Status != ledger.Waiting {
			return errDecided(open)
		}
		tx.MarkShown(open.ID)
		switch open.Type {
		case ledger.EffectHold:
			detail = s.effectDetail(tx, open)
		case ledger.SkillHold:
			detail = skillDetail(tx, open)
		default:
			detail = s.entryDetail(tx, open)
		}
		detail.ID = open.ID
		return nil
	})
	return detail, err
}

func (s scene) effectDetail(tx *ledger.Tx, open ledger.Hold) (detail HoldDetail) {
	held := s.readHold(tx, open)
	background := held.background(open.By)
	background.Sources = nil
	detail.Lines = slices.DeleteFunc(card.ForActions(open.ID, held.actions, background, card.Terminal).Lines, isListed)
	detail.Recipient, detail.KeyHost = soleRecipient(held.effects), background.KeyHost
	if background.Contact != card.AnyName {
		detail.Contact = background.Contact
	}
	detail.Trace = new(s.traceOf(tx, open, held.effects, held.trail))
	for _, one := range held.actions {
		detail.Actions = append(detail.Actions, one.Shown)
	}
	for _, grant := range background.Grants {
		detail.Grants = append(detail.Grants, card.ForGrant(grant, background.Jobs...))
	}
	return detail
}

func isListed(line string) bool { return strings.HasPrefix(line, "• ") }

func (s scene) entryDetail(tx *ledger.Tx, open ledger.Hold) (detail HoldDetail) {
	items := tx.Items(open.ID, ledger.Waiting)
	if len(items) == 0 {
		return detail // the transaction has failed
	}
	all := bodies[state.Held](tx, items)
	lines := card.ForEntries(open.ID, all, open.By, items[0].Repeats, card.Terminal).Lines
	// What a card of entries has before its reason is in the diff.
	detail.Lines = lines[max(slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(line, "Why: ") }), 0):]
	for i, held := range all {
		if i == 0 || held.Name != all[i-1].Name {
			detail.Diffs = append(detail.Diffs, Diff{Workspace: open.Workspace, File: held.Name})
		}
		detail.Diffs[len(detail.Diffs)-1].Diff += s.secrets().WithoutKnown(heldDiff(held, i == 0))
	}
	return detail
}

// heldDiff has no line numbers for an entry, since its place is found only when it is approved.
func heldDiff(held state.Held, withContext bool) string {
	if held.Entry == nil {
		return state.Diff(held.Name, held.Was, held.Remains)
	}
	var diff strings.Builder
	add := func(sign, said string) {
		for line := range strings.Lines(said) {
			diff.WriteString(sign + strings.TrimSuffix(line, "\n") + "\n")
		}
	}
	if withContext {
		under, _ := secret.Redact(strings.Join(held.Entry.Context, " › "))
		add(" ", under)
	}
	replaced, _ := secret.RedactUnder(held.Entry.Context, held.Replaces)
	add("-", replaced)
	add("+", held.Entry.Text)
	return diff.String()
}

func skillDetail(tx *ledger.Tx, open ledger.Hold) (detail HoldDetail) {
	const largestDiff = 256 << 10
	held, record := heldSkill(tx, open), new(skillRecord)
	detail.Lines = card.ForSkill(open.ID, held, open.By, card.Terminal).Lines
	if !tx.Skill(held.Folder, record) || record.Offer == nil || record.Hold != open.ID {
		return detail
	}
	// The card begins with the changed files, which the diffs name.
	detail.Lines = detail.Lines[slices.IndexFunc(detail.Lines, func(line string) bool { return !isListed(line) }):]
	pinned := record.pinnedFiles()
	for _, change := range record.Offer.Files.Since(pinned) {
		before, hasBefore := tx.SkillFile(pinned[change.File].Hash)
		after, hasAfter := tx.SkillFile(record.Offer.Files[change.File].Hash)
		isKept := (hasBefore || change.How == "added") && (hasAfter || change.How == "removed")
		if !isKept || len(before)+len(after) > largestDiff || bytes.ContainsRune(before, 0) || bytes.ContainsRune(after, 0) {
			detail.Lines = append(detail.Lines, text.Quote(change.File)+" is "+change.How+", and cannot be shown: it is large, or no text.")
			continue
		}
		detail.Diffs = append(detail.Diffs, Diff{File: change.File, Diff: state.Diff(change.File, before, after)})
	}
	return detail
}
