package guard

import (
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"cikada/internal/card"
	"cikada/internal/cik"
	"cikada/internal/gate"
	"cikada/internal/ledger"
	"cikada/internal/proxy"
)

// effectsWait is how long a held effect waits for the owner.
const effectsWait = 72 * time.Hour

// action is a held effect with all that is needed to carry it out: a command, a request, a mail,
// or a call that only the host can make. Its JSON names are part of the ledger's format.
type action struct {
	card.Action

	Ticket  *ticket  `json:"ticket,omitempty"`
	Environ []string `json:"environ,omitempty"`

	Request *proxy.Request `json:"request,omitempty"`
	Mail    *proxy.Mail    `json:"mail,omitempty"`
	Passage *passage       `json:"passage,omitempty"`

	Call *Call `json:"call,omitempty"`

	// Jobs are pinned if it is approved.
	Jobs []ledger.JobPin `json:"jobs,omitempty"`
	// Beside is booked if it is approved.
	Beside []cik.Spend `json:"beside,omitempty"`
}

// result is what an approved action came to. An agent that tries the action again gets
// this once instead, so that nothing happens twice and nothing asks twice.
type result struct {
	Status   int             `json:"status"`
	Output   string          `json:"output,omitempty"`
	Response *proxy.Response `json:"response,omitempty"`
	// Hashes are those of a command's scripts and attachments when it ended. With others, the same line is no retry.
	Hashes map[string]string `json:"hashes,omitempty"`
}

// fingerprintOf identifies an action. One that leaves a result must say whether it is a
// guest's, so that a guest never collects the owner's.
func fingerprintOf(tx *ledger.Tx, parts ...any) string {
	encoded, _ := json.Marshal(parts) // all parts came from JSON or are plain data
	return tx.Fingerprint("action", string(encoded))
}

// hold asks the owner about an action. Like effects of one run share a hold.
func hold(tx *ledger.Tx, by cik.Actor, workspace, fingerprint string, held action) string {
	batch := fmt.Sprint(by.RunKey(), " ", held.Findings[0].Effect.Kind)
	asked := ledger.Hold{Type: ledger.EffectHold, By: by, Workspace: workspace, Batch: batch, Expires: tx.Now.Add(effectsWait),
		Summary: card.Summarise(held.Action), Effects: card.Effects(held.Action)}
	for _, finding := range held.Findings {
		asked.Reasons = slices.Compact(append(asked.Reasons, ledger.Reason{Check: string(finding.Verdict.Check), Text: finding.Verdict.Reason}))
	}
	// A job whose attachment changes at every run would otherwise ask every time.
	if held.Ticket != nil && (by.Origin.OwnerPresent() || by.Trigger == cik.FromTerminal) {
		expireIfChanged(tx, fingerprint)
	}
	return tx.AddItem(asked, fingerprint, held)
}

// expireIfChanged ends the wait of a command that no approval could run any more, since its files have changed.
func expireIfChanged(tx *ledger.Tx, fingerprint string) {
	item, found := tx.FindItem(fingerprint, ledger.Waiting)
	if !found {
		return
	}
	var held action
	if tx.Decode(item.Body, &held); held.Ticket == nil || checkHashes(held.Ticket.Hashes) == nil {
		return
	}
	if tx.Advance(item, ledger.Expired, nil); len(tx.Items(item.Hold, ledger.Waiting)) == 0 {
		tx.CloseHold(item.Hold, ledger.Expired)
	}
}

// noteApproval records what the owner allowed. Having seen the hour's total, they are not asked about it again.
func noteApproval(tx *ledger.Tx, id string, by cik.Actor, approved ...action) {
	var shown []card.Action
	for _, one := range approved {
		shown = append(shown, one.Action)
		pinJobs(tx, one.Jobs)
		tx.Spend(ledger.Spender{Run: runOf(tx, by)}, one.Beside)
		for _, finding := range one.Findings {
			if finding.Verdict.Check == gate.Scope {
				tx.Forgive(finding.Effect.Kind, finding.Effect.Local)
			}
		}
	}
	tx.Record("allowed", ledger.Facts{ID: id, By: by, Effects: card.Effects(shown...)})
}

// take uses up a fresh item that has a status, and reads its body.
func take(tx *ledger.Tx, fingerprint string, status ledger.Status, body any) bool {
	item, found := tx.FindItem(fingerprint, status)
	if !found || tx.Now.Sub(item.Changed) > namedFor {
		return false
	}
	tx.Decode(item.Body, body)
	return tx.Advance(item, ledger.Spent, nil)
}

// heldNote tells the model that an action waits. A coding agent's owner has no chat in which to answer.
func heldNote(id string, held action, by cik.Actor, byAgent bool) string {
	what, why := card.Summarise(held.Action), held.Findings[0].Verdict.Reason
	if by.Trigger == cik.FromTerminal {
		return fmt.Sprintf("Cikada is holding %s: %s. It did NOT happen. The owner can allow it with `cikada approve %s`.", what, why, id)
	}
	style := card.Chat
	if byAgent {
		style = card.Terminal
	}
	return fmt.Sprintf("Cikada is holding %s until the owner approves (hold %s): %s. It did NOT happen. "+
		"The owner is being asked, and allows it with `%s approve %[2]s`; tell them so, and do not try another way.", what, id, why, style.Command)
}
