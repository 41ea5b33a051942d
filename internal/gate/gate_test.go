package gate

import (
	"cmp"
	"reflect"
	"testing"

	"cikada/internal/cik"
)

const (
	now      = "now@example.com"
	earlier  = "earlier@example.com"
	stranger = "stranger@example.com"
)

func to(kind cik.EffectKind, targets ...string) cik.Effect {
	return cik.Effect{Kind: kind, Targets: targets, Count: 1}
}

func TestDecide(t *testing.T) {
	const allow, deny = "allow", "deny"
	local := func(count int) cik.Effect {
		return cik.Effect{Kind: cik.Delete, Local: true, Reversible: true, Count: count}
	}
	trash := cik.Effect{Kind: cik.Delete, Reversible: true, Targets: []string{"id2"}, Count: 1}
	lan := []cik.Grant{{Effect: cik.Reach, Targets: []string{"10.0.0.0/24"}}}
	threePeople := cik.Usage{Recipients: []string{"a", "b", now}}
	for name, c := range map[string]struct {
		effect  cik.Effect
		context Context
		want    Check
	}{
		"send to the owner at night":        {to(cik.Send, "111"), Context{Origin: cik.Unattended, Used: cik.Usage{Messages: 99}}, allow},
		"send to the named":                 {to(cik.Send, now, earlier), Context{Origin: cik.Exposed}, allow},
		"send to a stranger too":            {to(cik.Send, now, stranger), Context{}, Intent},
		"send to nobody":                    {to(cik.Send), Context{}, Intent},
		"send to more at run time":          {cik.Effect{Kind: cik.Send, Targets: []string{now}, Unbounded: true}, Context{}, Intent},
		"send for a guest":                  {to(cik.Send, now), Context{Origin: cik.Guest}, Intent},
		"strict send, named earlier":        {to(cik.Send, earlier), Context{Mode: cik.Strict}, Intent},
		"attach, named now":                 {cik.Effect{Kind: cik.Send, Targets: []string{now}, Attachments: true}, Context{}, allow},
		"attach, named earlier":             {cik.Effect{Kind: cik.Send, Targets: []string{earlier}, Attachments: true}, Context{}, Intent},
		"send to the third again":           {to(cik.Send, now), Context{Used: threePeople}, allow},
		"send to a fourth":                  {to(cik.Send, earlier), Context{Used: threePeople}, Scope},
		"tenth message":                     {to(cik.Send, now), Context{Used: cik.Usage{Messages: 9}}, allow},
		"eleventh message":                  {to(cik.Send, now), Context{Used: cik.Usage{Messages: 10}}, Scope},
		"delete twenty":                     {local(20), Context{Origin: cik.Unattended}, allow},
		"delete the twenty-first":           {local(1), Context{Used: cik.Usage{LocalDeletes: 20}}, Scope},
		"delete only caches":                {local(0), Context{Used: cik.Usage{LocalDeletes: 99}}, allow},
		"delete without a copy":             {cik.Effect{Kind: cik.Delete, Local: true, Count: 1}, Context{}, Reversibility},
		"delete a named item":               {to(cik.Delete, "id1"), Context{}, allow},
		"delete an unnamed item":            {to(cik.Delete, "id2"), Context{}, Reversibility},
		"delete no listed item":             {to(cik.Delete), Context{}, Reversibility},
		"trash an item":                     {trash, Context{}, allow},
		"trash a second item":               {trash, Context{Used: cik.Usage{RemoteDeletes: 1}}, Scope},
		"trash at night":                    {trash, Context{Origin: cik.Unattended}, Intent},
		"share with a named host":           {cik.Effect{Kind: cik.Share, Host: "example.org", Targets: []string{now, "file"}}, Context{}, allow},
		"share with a stranger there":       {cik.Effect{Kind: cik.Share, Host: "example.org", Targets: []string{stranger}}, Context{}, Intent},
		"share with another host":           {cik.Effect{Kind: cik.Share, Host: "example.net"}, Context{}, Intent},
		"share at a number as port":         {cik.Effect{Kind: cik.Share, Host: "nas:2024"}, Context{}, Intent},
		"upload to a named drive":           {cik.Effect{Kind: cik.Share, Verb: "upload", Service: "drive"}, Context{}, allow},
		"upload to another drive":           {cik.Effect{Kind: cik.Share, Verb: "upload", Service: "dropbox"}, Context{}, Intent},
		"share a named drive's file":        {cik.Effect{Kind: cik.Share, Verb: "share", Service: "drive"}, Context{}, Intent},
		"send a card number, named earlier": {cik.Effect{Kind: cik.Send, Targets: []string{earlier}, Sensitive: true}, Context{}, Intent},
		"trash the sixth of the hour":       {trash, Context{Lately: cik.Usage{RemoteDeletes: 5}}, Scope},
		"delete by name late in the hour":   {to(cik.Delete, "id1"), Context{Lately: cik.Usage{RemoteDeletes: 5}}, allow},
		"trash when asked to read":          {trash, Context{Request: RequestIn("Summarise my inbox")}, Coherence},
		"schedule the day's twenty-first":   {to(cik.Schedule), Context{Lately: cik.Usage{Jobs: 20}}, Scope},
		"reach a private address":           {cik.Effect{Kind: cik.Reach, Host: "10.0.0.5:8080"}, Context{}, Intent},
		"reach a granted network":           {cik.Effect{Kind: cik.Reach, Host: "10.0.0.5:8080"}, Context{Grants: lan}, allow},
		"reach beside the network":          {cik.Effect{Kind: cik.Reach, Host: "10.0.1.5"}, Context{Grants: lan}, Intent},
		"share with no host":                {to(cik.Share), Context{}, Intent},
		"schedule the fifth job":            {to(cik.Schedule, "111", now), Context{Used: cik.Usage{Jobs: 4}}, allow},
		"schedule the sixth job":            {to(cik.Schedule), Context{Used: cik.Usage{Jobs: 5}}, Scope},
		"schedule for a stranger":           {to(cik.Schedule, stranger), Context{}, Intent},
		"schedule by a guest":               {to(cik.Schedule), Context{Origin: cik.Guest}, Intent},
		"pay, though named":                 {to(cik.Pay, "id1"), Context{}, Reversibility},
		"disclose, though named":            {cik.Effect{Kind: cik.Disclose, Host: "example.org"}, Context{}, Coherence},
		"install":                           {to(cik.Install), Context{}, Reversibility},
		"configure":                         {to(cik.Configure), Context{}, Reversibility},
		"unconfined":                        {to(cik.Unconfined), Context{}, Reversibility},
		"unknown kind":                      {to("other"), Context{}, Reversibility},
		"tamper":                            {to(cik.Tamper), Context{}, deny},
		"observe":                           {to(cik.Pay), Context{Mode: cik.Observe}, allow},
	} {
		c.context.Origin, c.context.Own = cmp.Or(c.context.Origin, cik.Turn), []string{"telegram:111"}
		c.context.Now, c.context.Earlier = NamesIn(now+" example.org id1 2024 on my Drive"), NamesIn(earlier)
		verdict := Decide(c.effect, c.context)
		got := Check(verdict.Decision)
		if verdict.Decision == cik.Ask {
			got = verdict.Check
		}
		if got != c.want || (verdict.Reason == "") != (got == allow) {
			t.Errorf("%s: got %+v, want %s", name, verdict, c.want)
		}
	}
}

// U+0130 and the Kelvin sign have "i" and "k" as their lower case, but spell another domain or mailbox.
func TestALetterOutsideASCIIPassesForNoOther(t *testing.T) {
	const kim, site = "kim@mail.example", "mail.example"
	contexts := map[string]Context{
		"named":   {Now: NamesIn(kim + " " + site)},
		"own":     {Own: []string{kim}},
		"granted": {Grants: []cik.Grant{{Effect: cik.Send, Targets: []string{kim}}, {Effect: cik.Share, Targets: []string{site}}}},
	}
	for name, context := range contexts {
		context.Origin = cik.Turn
		if Decide(to(cik.Send, "KIM@Mail.example"), context).Decision != cik.Allow {
			t.Errorf("%s: the address itself is not allowed", name)
		}
		for _, effect := range []cik.Effect{to(cik.Send, "kim@ma\u0130l.example"), to(cik.Send, "\u212aim@mail.example"), {Kind: cik.Share, Host: "ma\u0130l.example"}} {
			if Decide(effect, context).Decision != cik.Ask {
				t.Errorf("%s: %+q %+q is not asked about", name, effect.Targets, effect.Host)
			}
		}
	}
	for _, file := range []string{"\u0130zmir.pdf", "/trips/\u0130zmir.pdf"} {
		if Decide(to(cik.Delete, file), Context{Origin: cik.Turn, Now: NamesIn("Delete \u0130zmir.pdf")}).Decision != cik.Allow {
			t.Errorf("%s was named, but is asked about", file)
		}
	}
}

func TestAfterAddsUpARun(t *testing.T) {
	c := Context{Own: []string{"111"}}
	for _, effect := range []cik.Effect{
		to(cik.Send, "111"), to(cik.Send, now, "111"), {Kind: cik.Send, Targets: []string{now, earlier}, Count: 2},
		{Kind: cik.Delete, Local: true, Count: 7}, {Kind: cik.Delete}, to(cik.Schedule), to(cik.Pay),
	} {
		c = c.After(effect)
	}
	if want := (cik.Usage{Recipients: []string{earlier, now}, Messages: 3, LocalDeletes: 7, RemoteDeletes: 1, Jobs: 1}); !reflect.DeepEqual(c.Used, want) {
		t.Errorf("got %+v, want %+v", c.Used, want)
	}
}
