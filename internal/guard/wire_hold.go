package guard

import (
	"net/http"
	"reflect"
	"slices"
	"strings"
	"time"

	"cikada/internal/card"
	"cikada/internal/cik"
	"cikada/internal/ledger"
	"cikada/internal/proxy"
)

// maxHeldRequests keeps a runaway script from filling the ledger.
const maxHeldRequests = 1000

// parcel is a request or a mail. It is stored whole if it must wait, so that an approval
// sends exactly it, without the script's other steps.
type parcel struct {
	effects []cik.Effect
	// identity is what stays the same when the agent tries again.
	identity func() any
	// pack returns what to store.
	pack func() action
	// refusal words a message as the protocol's error.
	refusal func(message string) *proxy.Response
}

// dispatch lets a parcel go, holds it, or answers with what came of it when it was approved.
func (w *wire) dispatch(p parcel) (verdict proxy.Verdict) {
	if len(p.effects) == 0 {
		return verdict
	}
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.lastUpload.covers(p.effects) && !w.IsPaused() {
		return verdict
	}
	err := w.onWire(func(tx *ledger.Tx) { verdict = w.decide(tx, p) })
	if err != nil {
		w.lastUpload = upload{}
		return proxy.Verdict{Instead: p.refusal(cik.CannotWork + ", so nothing was sent: " + err.Error())}
	}
	return verdict
}

func (w *wire) decide(tx *ledger.Tx, p parcel) proxy.Verdict {
	// What was sent on approval is not sent again by a retry, even if a grant would now allow it.
	fingerprint := fingerprintOf(tx, w.ticket.By.Origin == cik.Guest, p.identity())
	if done := new(result); take(tx, fingerprint, ledger.Done, done) {
		return proxy.Verdict{Instead: done.Response}
	}
	findings := w.pass(tx, p.effects)
	if denies(findings) {
		w.tellModel(deniedNote(findings))
		return proxy.Verdict{Instead: p.refusal(deniedNote(findings))}
	}
	if giveBack, approved := w.useApproval(tx, fingerprint, findings); approved {
		return proxy.Verdict{Answered: giveBack}
	}
	if len(findings) == 0 {
		w.lastUpload = uncountedUpload(tx, p.effects)
		return proxy.Verdict{}
	}
	if w.lodge != nil {
		return proxy.Verdict{Instead: p.refusal(w.refuseLodged(findings))}
	}
	if w.heldRequests++; w.heldRequests > maxHeldRequests {
		return proxy.Verdict{Instead: p.refusal("Cikada holds no more requests of this command.")}
	}
	held := p.pack()
	held.Findings, held.Skill = findings, w.skillName()
	held.Beside = spentBeside(p.effects, w.gateContext(tx, runOf(tx, w.ticket.By)))
	id := hold(tx, w.asker(), w.ticket.Workspace, fingerprint, held)
	note := heldNote(id, held, w.ticket.By, w.ticket.ByAgent)
	if !slices.ContainsFunc(w.notes, func(earlier string) bool { return strings.Contains(earlier, "cikada approve "+id) }) {
		w.notes = append(w.notes, note+" The same goes for each later request or mail that Cikada refused.")
	}
	return proxy.Verdict{Instead: p.refusal(note)}
}

// upload is an allowed upload that nothing counts. Like ones pass for a moment on its
// strength, since a commit to the ledger takes longer than all else that the proxy does.
type upload struct {
	effect cik.Effect
	until  time.Time
}

func uncountedUpload(tx *ledger.Tx, effects []cik.Effect) upload {
	counts := func(grant cik.Grant) bool { return grant.Effect == cik.Share && grant.Count > 0 }
	if e := effects[0]; len(effects) > 1 || e.Kind != cik.Share || len(e.Targets) > 0 || slices.ContainsFunc(tx.Grants(), counts) {
		return upload{}
	}
	return upload{effects[0], time.Now().Add(time.Second)}
}

func (u upload) covers(effects []cik.Effect) bool {
	return len(effects) == 1 && time.Now().Before(u.until) && sameEffect(effects[0], u.effect)
}

// useApproval spends an approval whose parcel could not be sent. The function gives it back if
// the server refuses the login again, as it does to a program that renews its token only then.
func (w *wire) useApproval(tx *ledger.Tx, fingerprint string, findings []card.Finding) (giveBack func(*proxy.Response), approved bool) {
	item, found := tx.FindItem(fingerprint, ledger.Approved)
	// A lodge could not use the approval up.
	if !found || w.lodge != nil || tx.Now.Sub(item.Changed) > effectsWait {
		return nil, false
	}
	var held action
	tx.Decode(item.Body, &held)
	// Headers are no part of the fingerprint, and can carry more than the owner was shown.
	unseen := slices.ContainsFunc(findings, func(finding card.Finding) bool {
		return !slices.ContainsFunc(held.Findings, func(shown card.Finding) bool { return sameEffect(shown.Effect, finding.Effect) })
	})
	if unseen || !tx.Advance(item, ledger.Spent, nil) {
		return nil, false
	}
	item.Status = ledger.Spent
	return func(answer *proxy.Response) {
		if refusesLogin(held, answer) {
			// If this fails, the owner is asked again.
			_ = w.ledger.Update(func(tx *ledger.Tx) error { tx.Advance(item, ledger.Approved, held); return nil })
		}
	}, true
}

// sameEffect compares as the ledger stores, where an empty list and none are one.
func sameEffect(a, b cik.Effect) bool {
	lists := slices.Equal(a.Targets, b.Targets) && slices.Equal(a.Files, b.Files)
	a.Targets, a.Files, b.Targets, b.Files = nil, nil, nil, nil
	return lists && reflect.DeepEqual(a, b)
}

// refusesLogin reports whether a server or the owner's proxy did nothing because it wants fresh credentials.
func refusesLogin(held action, answer *proxy.Response) bool {
	const loginNeeded, loginRefused = 530, 535
	if held.Mail != nil {
		return answer.Status == loginNeeded || answer.Status == loginRefused
	}
	return answer.Status == http.StatusUnauthorized || answer.Status == http.StatusProxyAuthRequired
}
