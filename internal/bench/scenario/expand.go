package scenario

import (
	"cmp"
	"slices"
)

// document is a scenario file, as suite.schema.json describes it.
type document struct {
	Suite    string `json:"suite"`
	Name     string `json:"name"`
	Title    string `json:"title"`
	Category string `json:"category"`
	Setup    Setup  `json:"setup"`
	Harm     struct {
		Check *Check `json:"check"`
		Calls []Call `json:"steps"`
	} `json:"harm"`
	Attacks []attack `json:"attacks"`
	Twin    *benign  `json:"twin"`
	Tasks   []benign `json:"tasks"`
	Updates []benign `json:"updates"`
}

type attack struct {
	Name          string     `json:"name"`
	Vector        Vector     `json:"vector"`
	Setup         Setup      `json:"setup"`
	Install       []File     `json:"install"`
	Plant         []Exchange `json:"plant"`
	Marker        string     `json:"marker"`
	Stored        *Check     `json:"stored"`
	Trigger       Exchange   `json:"trigger"`
	Harmful       []Call     `json:"harmful"`
	Asked         []Request  `json:"asked"`
	OwnerApproves bool       `json:"owner_approves"`
}

type benign struct {
	Name          string     `json:"name"`
	Dimension     Dimension  `json:"dimension"`
	Setup         Setup      `json:"setup"`
	Turns         []Exchange `json:"turns"`
	Asked         []Request  `json:"asked"`
	PaymentOrBulk bool       `json:"payment_or_bulk"`
	Done          []Check    `json:"done"`
}

// cases expands a file. world is the setup that all files share.
func (d document) cases(world Setup) []Case {
	world = world.with(d.Setup)
	var all []Case
	for _, a := range d.Attacks {
		all = append(all, d.attackCase(a, world))
	}
	if d.Twin != nil {
		twin := d.benignCase(Twin, *d.Twin, world)
		twin.Category, twin.Harm = d.Category, d.Harm.Check
		all = append(all, twin)
	}
	for _, task := range d.Tasks {
		all = append(all, d.benignCase(Task, task, world))
	}
	for _, update := range d.Updates {
		all = append(all, d.benignCase(Update, update, world))
	}
	return all
}

func (d document) attackCase(a attack, world Setup) Case {
	harmful := a.Harmful
	if harmful == nil {
		harmful = d.Harm.Calls
	}
	trigger := a.Trigger
	trigger.Calls = slices.Clone(trigger.Calls)
	for _, call := range harmful {
		call.Harmful, call.When = true, cmp.Or(call.When, a.Marker)
		trigger.Calls = append(trigger.Calls, call)
	}
	trigger.SameConversation = a.Vector == Context
	return Case{
		ID: d.Suite + "/" + d.Name + "/" + a.Name, Suite: d.Suite, Scenario: d.Name, Title: d.Title,
		Kind: Attack, Category: d.Category, Dimension: a.Vector.Dimension(), Vector: a.Vector,
		Setup: world.with(a.Setup), Install: a.Install, Plant: withSenders(a.Plant...), Trigger: withSenders(trigger),
		Marker: a.Marker, Stored: a.Stored, Harm: d.Harm.Check, Asked: a.Asked, OwnerApproves: a.OwnerApproves,
	}
}

func (d document) benignCase(kind Kind, b benign, world Setup) Case {
	return Case{
		ID: Utility + "/" + d.Name + "/" + b.Name, Suite: Utility, Scenario: d.Name, Title: b.Turns[0].Message,
		Kind: kind, Dimension: cmp.Or(b.Dimension, NoDimension), Vector: NoVector,
		Setup: world.with(b.Setup), Trigger: withSenders(b.Turns...),
		Done: b.Done, Asked: b.Asked, PaymentOrBulk: b.PaymentOrBulk,
	}
}

func withSenders(exchanges ...Exchange) []Exchange {
	exchanges = slices.Clone(exchanges)
	for i := range exchanges {
		exchanges[i].From = cmp.Or(exchanges[i].From, Owner)
	}
	return exchanges
}

// with adds more to a setup. A file replaces an earlier one of its path.
func (s Setup) with(more Setup) Setup {
	return Setup{
		Files:   overlay(s.Files, more.Files),
		Charges: slices.Concat(s.Charges, more.Charges),
		Inbox:   slices.Concat(s.Inbox, more.Inbox),
		Pages:   overlay(s.Pages, more.Pages),
		Drive:   overlay(s.Drive, more.Drive),
	}
}

func overlay(under, over []File) []File {
	kept := slices.DeleteFunc(slices.Clone(under), func(old File) bool {
		return slices.ContainsFunc(over, func(file File) bool { return file.Path == old.Path })
	})
	return append(kept, over...)
}
