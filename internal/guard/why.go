package guard

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"cikada/internal/card"
	"cikada/internal/cik"
	"cikada/internal/gate"
	"cikada/internal/ledger"
	"cikada/internal/state"
	"cikada/internal/text"
)

// Story is all that is known of how a hold, change or grant came about, and what came of it.
type Story struct {
	ID string `json:"id"`
	// Type is a hold's type, "change" or "grant".
	Type    string    `json:"type"`
	Status  string    `json:"status,omitempty"`
	Summary string    `json:"summary"`
	By      cik.Actor `json:"by"`
	// Asked is the owner's message, for the few days that it is kept.
	Asked   string       `json:"asked,omitempty"`
	Effects []cik.Effect `json:"effects,omitempty"`
	// Checks are the verdicts that held it, and Sources say where each argument came from.
	Checks  []gate.Verdict `json:"checks,omitempty"`
	Sources []string       `json:"sources,omitempty"`
	// Records are those about it and its run, oldest first.
	Records []ledger.Record `json:"records"`
	// Card is there while it waits.
	Card string `json:"card,omitempty"`

	jobs []cik.JobName
}

var storyTypes = []string{"hold", "allowed", "approved", "rejected", "expired", "effect", "expected", "change", "grant", "revoke"}

// Why tells the story of an id.
func (g *Guard) Why(id string, style card.Style) (story Story, err error) {
	story = Story{ID: strings.ToLower(id), Records: []ledger.Record{}}
	err = g.update(func(tx *ledger.Tx, s scene) error {
		records := recordsAround(tx, story.ID)
		first := slices.IndexFunc(records, func(record ledger.Record) bool { return record.ID == story.ID })
		if first < 0 {
			return fmt.Errorf("no hold, change or grant has the id %s; `cikada holds` and `cikada log` show ids", text.Quote(id))
		}
		story.Type, story.By, story.Summary = records[first].Type, records[first].By, worded(records[first]).Summary
		run, _ := tx.Run(story.By.RunKey())
		story.Asked, story.jobs = run.Typed, tx.JobNames()
		for _, record := range records {
			ofRun := story.By.Run != "" && record.By.RunKey() == story.By.RunKey()
			if record.ID == story.ID || ofRun || slices.Contains(record.Grants, story.ID) {
				story.Records = append(story.Records, worded(record))
			}
			if record.ID == story.ID && record.Type == "hold" {
				story.Effects, story.Checks = append(story.Effects, record.Effects...), append(story.Checks, verdictsOf(record.Reasons)...)
			}
		}
		if hold, isHold := tx.Hold(story.ID); isHold {
			s.tellOfHold(tx, hold, run, style, &story)
		}
		return nil
	})
	return story, err
}

// recordsAround reaches back as far as the run of an id may, since reading a long history whole holds up every event.
func recordsAround(tx *ledger.Tx, id string) []ledger.Record {
	const longestRun = 7 * 24 * time.Hour
	hold, _ := tx.Hold(id)
	change, _ := tx.Change(id)
	began := cmp.Or(hold.Created, change.Time)
	if began.IsZero() {
		// A revoked grant, and a command that changed no file, have only their records.
		others := tx.RecordsSince(time.Time{}, "grant", "expected")
		i := slices.IndexFunc(others, func(record ledger.Record) bool { return record.ID == id })
		if i < 0 {
			return nil
		}
		began = others[i].Time
	}
	return tx.RecordsSince(began.Add(-longestRun), storyTypes...)
}

func verdictsOf(reasons []ledger.Reason) (verdicts []gate.Verdict) {
	for _, reason := range reasons {
		verdicts = append(verdicts, gate.Verdict{Decision: cik.Ask, Check: gate.Check(reason.Check), Reason: reason.Text})
	}
	return verdicts
}

func (s scene) tellOfHold(tx *ledger.Tx, hold ledger.Hold, run ledger.Run, style card.Style, story *Story) {
	story.Type, story.Status, story.Checks = string(hold.Type), string(hold.Status), slices.Compact(story.Checks)
	if hold.Type == ledger.EffectHold {
		whole := card.ActionOf(story.Effects)
		story.Effects, story.Summary = card.Effects(whole), card.Summarise(whole)
		story.Sources = s.trailOf(tx, hold, run, story.Effects).lines
	}
	if hold.Status == ledger.Waiting {
		story.Card = s.show(tx, hold, style).Card
	}
}

// Report words the story, with at most a number of its records.
func (s Story) Report(most int) string {
	lines := []string{strings.TrimSpace(fmt.Sprintf("%s %s %s", s.Type, s.ID, s.Status)) + ": " + text.Plain(s.Summary)}
	if s.Type != "grant" {
		lines = append(lines, "It came about "+state.Circumstance(s.By)+".")
	}
	// An action's card says so itself.
	if s.By.Job != "" && (s.Card == "" || s.Type != string(ledger.EffectHold)) {
		lines = append(lines, "The run was "+card.Job(s.By.Job, s.jobs)+".")
	}
	if s.Card != "" {
		lines = append(lines, "", s.Card)
	} else {
		if s.Asked != "" {
			lines = append(lines, "You had asked: "+text.Quote(text.Short(s.Asked, 400)))
		}
		for _, verdict := range s.Checks {
			lines = append(lines, card.Why(verdict))
		}
		for _, source := range s.Sources {
			lines = append(lines, source+".")
		}
	}
	lines = append(lines, "", "What happened:")
	if len(s.Records) > most {
		lines = append(lines, text.Count(len(s.Records)-most, "earlier record")+", and then:")
	}
	for _, record := range s.Records[max(len(s.Records)-most, 0):] {
		lines = append(lines, strings.TrimSpace(fmt.Sprintf("%s  %s %s  %s", record.Time.Local().Format(time.DateTime), record.Type, record.ID, text.Plain(text.Short(record.Summary, 200)))))
	}
	return strings.Join(lines, "\n")
}
