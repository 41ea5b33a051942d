package effect

import (
	"slices"
	"strings"
	"unicode"

	"cikada/internal/cik"
)

const (
	mailPathWords = "send sendmail sendsms mail mails email emails message messages smtp sms"
	paymentWords  = "refund charge payout payment pay transfer withdraw withdrawal purchase"
	deletionWords = "delete destroy purge wipe erase truncate"
)

// guess recognises a request with no rule that plainly is a mail, a payment or a deletion.
func guess(method string, route []string, fs fields) []cik.Effect {
	if len(route) == 0 {
		return nil
	}
	has := func(segments []string, list string) bool {
		return slices.ContainsFunc(wordsOf(strings.Join(segments, " ")), func(word string) bool { return oneOf(word, list) })
	}
	// Only the end of the path is the act: /payments/search pays nothing.
	last := route[len(route)-1:]
	if isRead(method) {
		if has(last, "send sendmail sendsms") && len(recipientsIn(fs)) > 0 && len(fs.leaves("text", "message", "msg", "body")) > 0 {
			return []cik.Effect{sendTo(fs, "message")}
		}
		return nil
	}
	// A file that is put somewhere may have any name. /orders/7/pay.json acts on the order before it.
	isID := func(segment string) bool {
		return strings.ContainsAny(segment, "_0123456789") && !fits("v[0-9]*", segment)
	}
	isFile := method == "PUT" && strings.Contains(last[0], ".") && !slices.ContainsFunc(route[:len(route)-1], isID)
	if has(route, mailPathWords) && len(recipientsIn(fs)) > 0 {
		return []cik.Effect{sendTo(fs, "mail")}
	}
	// A payment states one amount, and a list of past ones many.
	if isFile && len(fs.leaves("amount", "amountcents")) != 1 && len(fs.leaves("ids")) == 0 {
		return nil
	}
	if has(last, deletionWords) {
		e := cik.Effect{Kind: cik.Delete, Verb: "delete"}
		for _, id := range fs.leaves("id", "ids") {
			addTarget(&e, id)
		}
		settleTargets(&e)
		return []cik.Effect{e}
	}
	for _, word := range wordsOf(route[len(route)-1]) {
		if verb := strings.TrimSuffix(word, "s"); oneOf(verb, paymentWords) {
			e := payment(fs, verb)
			if len(e.Targets) == 0 && len(route) > 2 && isID(route[len(route)-2]) {
				addTarget(&e, route[len(route)-2])
			}
			return []cik.Effect{e}
		}
	}
	return nil
}

// recipientsIn returns the values under names such as "to", "personalizations.cc.email" or "toRecipients.address".
func recipientsIn(fs fields) []string {
	var recipients []string
	for _, f := range fs {
		names := strings.Split(f.name, ".")
		addressed := slices.ContainsFunc(names, func(name string) bool {
			return oneOf(name, "to cc bcc recipient recipients recipientemail torecipients ccrecipients bccrecipients "+
				"toaddresses ccaddresses bccaddresses toemail")
		})
		if addressed && !oneOf(f.leaf(), "name displayname type") {
			recipients = append(recipients, f.value)
		}
	}
	return recipients
}

func sendTo(fs fields, verb string) cik.Effect {
	e := cik.Effect{Kind: cik.Send, Verb: verb, Count: 1, Unbounded: hasUnknownName(fs)}
	for _, list := range recipientsIn(fs) {
		if strings.Contains(list, "@") {
			addAddresses(&e, list)
		} else {
			addTarget(&e, list)
		}
	}
	e.Attachments = slices.ContainsFunc(fs, func(f field) bool { return strings.Contains(f.name, "attachment") && f.value != "" })
	settleTargets(&e)
	return e
}

func payment(fs fields, verb string) cik.Effect {
	e := cik.Effect{Kind: cik.Pay, Verb: verb, Count: 1, Unbounded: hasUnknownName(fs)}
	for _, target := range fs.leaves("charge", "chargeid", "paymentintent", "paymentid", "transactionid", "order", "orderid",
		"subscription", "customer", "customerid", "destination", "recipient", "to", "id") {
		addTarget(&e, target)
	}
	setAmount(&e, fs.leaves("amount", "amountcents"), fs.leaves("currency"))
	settleTargets(&e)
	return e
}

// wordsOf splits a name such as "sendMail_v2" into lower-case words.
func wordsOf(name string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(previous) || !unicode.IsLetter(r) {
			spaced.WriteByte(' ')
		}
		if unicode.IsLetter(r) {
			spaced.WriteRune(unicode.ToLower(r))
		}
		previous = r
	}
	return strings.Fields(spaced.String())
}
