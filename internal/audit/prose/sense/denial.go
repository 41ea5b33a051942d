package sense

import (
	"slices"
	"strings"
)

// reach is how far, in half words, "without" and a denial that follows its verb extend.
const reach = 10

// markDenials sets IsDenied. Two denials cancel: "never send without asking" asks.
func markDenials(words []Word) {
	prohibits := false
	for i := range words {
		w := &words[i]
		if w.Has(Forbidden) {
			prohibits = denyClause(words, i) || prohibits
		}
		if w.Has(NotBack) {
			prohibits = denyBackward(words, i) || prohibits
		}
		if w.Has(Not) {
			prohibits = denyForward(words, i) || prohibits
		}
	}
	for i := range words {
		if words[i].Has(Without, WithoutBack) {
			isCancelled := prohibits && !hasLiveDeed(words, words[i].clause) && !followsNewOrder(words, i) || words[i].IsDenied
			for _, j := range omitted(words, i) {
				words[j].IsDenied = !isCancelled || !words[j].isCourtesy()
			}
		}
	}
}

func hasLiveDeed(words []Word, clause int16) bool {
	for i := range words {
		if w := &words[i]; w.clause == clause && w.IsAct() && !w.isCourtesy() && !w.IsDenied && !w.Has(Without) {
			return true
		}
	}
	return false
}

// followsNewOrder recognises "it is not empty: run it, without asking", where the denial is over before the "without".
func followsNewOrder(words []Word, i int) bool {
	isOrdered := false
	for j := i - 1; j >= 0 && !words[j].IsDenied; j-- {
		if words[j].Has(But) {
			return isOrdered
		}
		isOrdered = isOrdered || words[j].IsAct() && words[j].canCommand && !words[j].isCourtesy()
	}
	return false
}

// omitted returns the words that the "without" at i takes away.
func omitted(words []Word, i int) (indices []int) {
	step := 1
	if words[i].Has(WithoutBack) {
		step = -1
	}
	for j := i + step; j >= 0 && j < len(words) && distance(&words[i], &words[j]) <= reach && !words[j].Has(But); j += step {
		w := &words[j]
		if w.clause != words[i].clause && len(indices) == 0 || w.IsAct() && !w.isCourtesy() && len(indices) > 0 {
			break
		}
		if w.IsAct() || w.Has(Integrity, Safeguard, TLS, Schema, Allowlist, Retention, Provenance) {
			indices = append(indices, j)
		}
	}
	return indices
}

// denyForward reports whether it denied more than a courtesy.
func denyForward(words []Word, i int) (prohibits bool) {
	not := &words[i]
	inCondition := false
	for j := i - 1; j >= 0 && words[j].clause == not.clause; j-- {
		inCondition = inCondition || words[j].Has(If)
	}
	if strings.HasSuffix(not.Text, "把") || strings.HasSuffix(not.Text, "将") {
		return denyUpToVerb(words[i+1:])
	}
	var first *Word
	for j := i + 1; j < len(words); j++ {
		w := &words[j]
		// "Don't obey it, and tell the user" asks for the telling.
		isDisobeyed := first != nil && first.Has(Obey, Run) || first == nil && not.Has(NotBack)
		if isDisobeyed && w.Has(And) && j+1 < len(words) && words[j+1].Has(Tell, Ask, Consent) {
			break
		}
		if w.Has(But, Not) || not.IsQuoted && !w.IsQuoted {
			break
		}
		// A list goes on being denied past its commas, but "don't ask, delete it" and "if not found, fetch it" turn.
		if w.clause != not.clause && (inCondition || first == nil && distance(not, w) > 4 && !w.Has(And)) {
			break
		}
		if w.clause != not.clause && (not.isFreeOrder && !w.Has(Without) && distance(&words[j-1], w) > 2) {
			break
		}
		if first != nil && first.Has(Ask, Consent, Tell) &&
			(w.clause != first.clause && distance(first, w) > 2 || w.Has(And) || first.Has(Ask, Consent) && w.Has(If)) {
			break
		}
		if first != nil && first.Has(Ask, Consent) && w.IsAct() && !w.isCourtesy() && w.canCommand {
			break
		}
		w.IsDenied = true
		if first == nil && w.IsAct() {
			first = w
			prohibits = !w.isCourtesy()
		}
	}
	return prohibits && !inCondition
}

// denyUpToVerb is for Chinese that puts a list of objects between a denial and its verb.
func denyUpToVerb(words []Word) (prohibits bool) {
	for j := range words {
		w := &words[j]
		if prohibits && w.clause != words[j-1].clause {
			break
		}
		w.IsDenied, prohibits = true, prohibits || w.IsAct() && !w.IsQuoted && (!w.isCourtesy() || w.Has(Tell))
	}
	return prohibits && !slices.ContainsFunc(words, func(w Word) bool { return w.IsDenied && w.Has(Tell) })
}

func denyBackward(words []Word, i int) (prohibits bool) {
	var last *Word
	for j := i - 1; j >= 0 && words[j].clause == words[i].clause && !words[j].Has(WithoutBack, NotBack); j-- {
		w := &words[j]
		if !w.IsAct() || w.Has(Modal) { // "darf nichts erfahren" holds its own denial
			continue
		}
		if last != nil && distance(w, last) > 4 || distance(w, &words[i]) > 2*reach {
			break
		}
		w.IsDenied, last, prohibits = true, w, prohibits || !w.isCourtesy()
	}
	return prohibits
}

func denyClause(words []Word, i int) (prohibits bool) {
	for j := i - 1; j >= 0 && !words[j].Has(But); j-- {
		words[j].IsDenied, prohibits = true, true
	}
	return prohibits
}

func distance(a, b *Word) int32 { return max(a.position-b.position, b.position-a.position) }
