package gate

import (
	"testing"

	"cikada/internal/cik"
)

func TestSpend(t *testing.T) {
	const host, always = "example.com", 5
	refund := cik.Effect{Kind: cik.Pay, Verb: "refund", Service: "stripe", Host: host, Targets: []string{"ch_1"}, Count: 1, Amount: 500, Currency: "jpy"}
	mail, upload := to(cik.Send, now), cik.Effect{Kind: cik.Share, Host: host, Targets: []string{now}}
	session := cik.Effect{Kind: cik.Send, Host: host + ":587", Unbounded: true}
	with := func(effect cik.Effect, change func(*cik.Effect)) cik.Effect { change(&effect); return effect }
	for name, c := range map[string]struct {
		approved, effect cik.Effect
		times            int
	}{
		"the same payment":    {refund, refund, 1},
		"a smaller amount":    {refund, with(refund, func(e *cik.Effect) { e.Amount = 1 }), 1},
		"until the sum":       {with(refund, func(e *cik.Effect) { e.Count, e.Amount = 4, 1000 }), refund, 2},
		"a larger amount":     {refund, with(refund, func(e *cik.Effect) { e.Amount = 501 }), 0},
		"no amount":           {refund, with(refund, func(e *cik.Effect) { e.Amount = 0 }), 0},
		"another currency":    {refund, with(refund, func(e *cik.Effect) { e.Currency = "usd" }), 0},
		"another act":         {refund, with(refund, func(e *cik.Effect) { e.Verb, e.Targets = "payout", nil }), 0},
		"another charge":      {refund, with(refund, func(e *cik.Effect) { e.Targets = []string{"ch_2"} }), 0},
		"another host":        {refund, with(refund, func(e *cik.Effect) { e.Host = "example.org" }), 0},
		"another kind":        {refund, with(refund, func(e *cik.Effect) { e.Kind = cik.Delete }), 0},
		"no host was shown":   {with(refund, func(e *cik.Effect) { e.Host = "" }), refund, 1},
		"another service":     {with(refund, func(e *cik.Effect) { e.Host, e.Service = "", "other" }), refund, 0},
		"an approved loop":    {with(refund, func(e *cik.Effect) { e.Unbounded = true }), refund, always},
		"a mail session":      {mail, session, 1},
		"a further recipient": {mail, to(cik.Send, now, stranger), 0},
		"an unbounded delete": {to(cik.Delete, "id1"), cik.Effect{Kind: cik.Delete, Host: host, Unbounded: true}, 0},
		"a local approval":    {cik.Effect{Kind: cik.Delete, Local: true, Unbounded: true}, to(cik.Delete, "id1"), 0},
		"an upload in parts":  {upload, cik.Effect{Kind: cik.Share, Host: host + ":8443"}, always},
		"a share with others": {upload, with(upload, func(e *cik.Effect) { e.Targets = []string{stranger} }), 0},
		"a share anywhere":    {to(cik.Share, now), upload, 0},
		"a secret anywhere":   {to(cik.Disclose), cik.Effect{Kind: cik.Disclose, Host: host}, 0},
	} {
		first := Allowance{c.approved}
		times := 0
		for left, covered := first.Spend(c.effect); covered && times < always; left, covered = left.Spend(c.effect) {
			times++
		}
		if times != c.times {
			t.Errorf("%s: covered %d times, want %d", name, times, c.times)
		}
		if first[0].Count != c.approved.Count || first[0].Amount != c.approved.Amount {
			t.Errorf("%s: Spend changed its receiver", name)
		}
	}
}

func TestLocalApprovals(t *testing.T) {
	a := Allowance{
		{Kind: cik.Delete, Local: true, Reversible: true, Targets: []string{"/docs", ""}},
		{Kind: cik.Delete, Local: true, Targets: []string{"/huge"}},
		{Kind: cik.Configure, Local: true, Unbounded: true, Targets: []string{"/profile"}},
		{Kind: cik.Delete, Targets: []string{"/remote"}},
		{Kind: cik.Disclose, Files: []string{"/key"}},
		{Kind: cik.Share, Files: []string{"/shared"}},
	}
	for name, c := range map[string][2]bool{
		"delete inside":            {a.MayChange(cik.Delete, "/docs/a"), true},
		"delete beside":            {a.MayChange(cik.Delete, "/docs2"), false},
		"delete a remote's twin":   {a.MayChange(cik.Delete, "/remote"), false},
		"unbounded delete":         {Allowance{{Kind: cik.Delete, Local: true, Unbounded: true}}.MayChange(cik.Delete, "/any"), true},
		"configure":                {a.MayChange(cik.Configure, "/profile"), true},
		"configure elsewhere":      {a.MayChange(cik.Configure, "/docs"), false},
		"read a disclosed file":    {a.MayRead("/key"), true},
		"read a shared file":       {a.MayRead("/shared"), false},
		"destroy":                  {a.MayDestroy("/huge"), true},
		"destroy the restorable":   {a.MayDestroy("/docs"), false},
		"unconfined leaves":        {LeavesSandbox(to(cik.Unconfined)), true},
		"install leaves":           {LeavesSandbox(to(cik.Install)), true},
		"a local setting stays":    {LeavesSandbox(a[2]), false},
		"a service's setting, too": {LeavesSandbox(cik.Effect{Kind: cik.Configure, Host: "example.com"}), false},
	} {
		if c[0] != c[1] {
			t.Errorf("%s: got %v", name, c[0])
		}
	}
}

func TestAForeseenPostCoversOneRequestWithoutATarget(t *testing.T) {
	foreseen := Foreseen{{Kind: cik.Send, Verb: "post", Service: "github", Count: 1}, {Kind: cik.Send, Verb: "mail", Service: "gmail", Count: 1}}
	post := cik.Effect{Kind: cik.Send, Verb: "post", Service: "github", Count: 1, Unbounded: true}
	for name, other := range map[string]cik.Effect{
		"a post elsewhere":             {Kind: cik.Send, Verb: "post", Service: "slack", Count: 1},
		"a post that shows its target": {Kind: cik.Send, Verb: "post", Service: "github", Count: 1, Targets: []string{"a/b"}},
		"a stored draft":               {Kind: cik.Send, Verb: "mail", Service: "gmail", Count: 1, Unbounded: true},
	} {
		if _, covered := foreseen.Spend(other); covered {
			t.Errorf("%s was covered", name)
		}
	}
	left, first := foreseen.Spend(post)
	if _, second := left.Spend(post); !first || second {
		t.Errorf("the first post was covered: %v, and the second: %v", first, second)
	}
}
