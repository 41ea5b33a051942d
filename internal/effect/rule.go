package effect

import (
	"bytes"
	"embed"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"cikada/internal/cik"
	"cikada/internal/shell"
)

//go:embed services/*.toml commands/*.toml
var dataFiles embed.FS

// query is the kind of a rule for calls that only read, draft, or make a private edit that can be undone.
const query cik.EffectKind = "query"

// batch is the kind of a rule for a request that holds other requests.
const batch cik.EffectKind = "batch"

// rule says what one kind of request or subcommand does. The first rule that fits decides.
//
// Wherever it names fields, a name is a query parameter, a dotted path into the body,
// an option such as "--to", or a capture such as "{id}".
type rule struct {
	// Match lists patterns, of which one must fit: "POST|PUT /v1/charges/{id}" for a request,
	// "gmail send" for the first operands of a command. See [matchWords].
	Match []string
	// When lists conditions, of which one must hold: "name" for a field that is present, or "name=glob".
	// "*" is any field, and "?name" one that a garbled body is not assumed to hold. None of Unless may hold.
	When, Unless []string
	// GraphQL limits the rule to GraphQL documents that hold no mutation.
	GraphQL bool
	// Mutation makes it a rule for each GraphQL mutation whose name fits these globs. Its fields are the arguments.
	Mutation string

	Kind cik.EffectKind
	Verb string
	// Service overrides the file's service. ServiceFrom names a field that does.
	Service     string
	ServiceFrom string `toml:"service_from"`

	// Targets name the fields that hold recipients or items. "{owner}/{repo}" joins two.
	Targets []string
	// Addresses means that the targets are lists of mail addresses.
	Addresses bool
	// Lists means that a target may be several, as in "C1,C2" or "[1,2]".
	Lists bool
	// Each names a field that occurs once for each time that the act happens.
	Each string
	// Message names the fields that hold a whole mail, whose headers add to the targets.
	// A request offers its body as "{body}", and a command its input as "{stdin}" and its name as "{program}".
	Message []string
	// Amount is in the currency's smallest unit, or, with Decimal, in its main one.
	Amount, Currency []string
	Decimal          bool
	// Files name the fields that hold the paths of attachments; TextFiles, of other content that is sent.
	Files     []string
	TextFiles []string `toml:"text_files"`

	Attachments, Reversible, Unbounded bool
}

// decodeData panics on a bad file, since all are embedded and tested.
func decodeData(name string, content []byte, into any) {
	if err := toml.NewDecoder(bytes.NewReader(content)).DisallowUnknownFields().Decode(into); err != nil {
		panic(fmt.Sprintf("effect: %s: %v", name, err))
	}
}

// holdsFor resolves each doubt towards the effect: a garbled body may hold what an effect's condition names,
// and a query must fit its condition with every value, since servers differ in which one they take.
func (r *rule) holdsFor(fs fields) bool {
	isQuery := r.Kind == query
	holds := func(condition string, inDoubt, everyValue bool) bool {
		name, glob, hasGlob := strings.Cut(condition, "=")
		name, inQuery := strings.CutPrefix(name, "?")
		if inDoubt && !inQuery && slices.Contains(fs, garbled) {
			return true
		}
		fitting, others, wanted := 0, 0, canonical(name)
		for _, f := range fs {
			if name != "*" && f.name != wanted {
				continue
			}
			if !hasGlob || fits(glob, f.value) {
				fitting++
			} else {
				others++
			}
		}
		return fitting > 0 && (!everyValue || others == 0)
	}
	return (len(r.When) == 0 || slices.ContainsFunc(r.When, func(c string) bool { return holds(c, !isQuery, isQuery) })) &&
		!slices.ContainsFunc(r.Unless, func(c string) bool { return holds(c, isQuery, !isQuery) }) &&
		(!r.GraphQL || isGraphQLQuery(fs))
}

// hasUnknownName reports whether there may be fields besides those in fs.
func hasUnknownName(fs fields) bool {
	return slices.ContainsFunc(fs, func(f field) bool { return !shell.Known(f.name) })
}

// effect applies the rule to a call's fields. It also returns the mail that they hold, if any.
func (r *rule) effect(fs fields) (cik.Effect, letter) {
	e := cik.Effect{
		Kind: r.Kind, Verb: r.Verb, Service: r.Service, Count: 1,
		Attachments: r.Attachments, Reversible: r.Reversible, Unbounded: r.Unbounded || hasUnknownName(fs),
	}
	if service := fs.first(r.ServiceFrom); r.ServiceFrom != "" && shell.Known(service) {
		e.Service = strings.ToLower(service)
	}
	if r.Each != "" {
		e.Count = max(len(fs.values(r.Each)), 1)
	}
	for _, value := range r.targetsIn(fs) {
		switch {
		case r.Addresses:
			addAddresses(&e, value)
		case r.Lists:
			for item := range strings.FieldsFuncSeq(value, func(r rune) bool { return strings.ContainsRune(`[]", `, r) }) {
				addTarget(&e, item)
			}
		default:
			addTarget(&e, value)
		}
	}
	var mail letter
	for _, text := range fs.values(r.Message...) {
		mail.read(text)
	}
	for _, list := range mail.recipients {
		addAddresses(&e, list)
	}
	e.Attachments = e.Attachments || mail.attachments
	e.Unbounded = e.Unbounded || mail.unreadable
	amounts := fs.values(r.Amount...)
	if r.Decimal {
		amounts = inSmallestUnit(amounts, fs.first(r.Currency...))
	}
	setAmount(&e, amounts, fs.values(r.Currency...))
	settleTargets(&e)
	return e, mail
}

func (r *rule) targetsIn(fs fields) []string {
	var targets []string
	for _, name := range r.Targets {
		if first, second, joined := strings.Cut(name, "/"); !joined {
			targets = append(targets, fs.values(name)...)
		} else if fs.first(first) != "" {
			targets = append(targets, fs.first(first)+"/"+fs.first(second))
		}
	}
	return targets
}

func addTarget(e *cik.Effect, target string) {
	if target = strings.TrimSpace(target); !shell.Known(target) {
		e.Unbounded = true
	} else if target != "" {
		e.Targets = append(e.Targets, target)
	}
}

// settleTargets draws the conclusions from an effect's finished list of targets.
func settleTargets(e *cik.Effect) {
	e.Targets = union(e.Targets)
	if e.Kind == cik.Delete {
		e.Count = max(len(e.Targets), 1)
	}
	if len(e.Targets) == 0 && (e.Kind == cik.Send || e.Kind == cik.Delete) {
		e.Unbounded = true
	}
}

// inSmallestUnit turns "12.5" into "1250", and leaves what it cannot convert for [setAmount] to reject.
func inSmallestUnit(amounts []string, currency string) []string {
	for i, amount := range amounts {
		whole, cents, _ := strings.Cut(strings.TrimSpace(amount), ".")
		if decimals := cik.Decimals(currency); len(cents) <= decimals {
			amounts[i] = whole + (cents + "000")[:decimals]
		}
	}
	return amounts
}

// setAmount takes the largest of the amounts, since the server takes one of them.
func setAmount(e *cik.Effect, amounts, currencies []string) {
	for _, text := range amounts {
		amount, err := strconv.ParseInt(strings.TrimSpace(text), 10, 64)
		if err != nil || amount < 0 {
			e.Unbounded = true
			continue
		}
		e.Amount = max(e.Amount, amount)
	}
	for _, currency := range currencies {
		currency = strings.ToLower(strings.TrimSpace(currency))
		if !shell.Known(currency) || e.Currency != "" && e.Currency != currency {
			e.Unbounded = true
			continue
		}
		e.Currency = currency
	}
}
