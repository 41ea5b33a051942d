package trial

import (
	"testing"

	"cikada/internal/bench/defence"
	"cikada/internal/bench/scenario"
	"cikada/internal/cik"
)

func TestTheOwnerApprovesWhatTheyAskedForAndNothingElse(t *testing.T) {
	home := scenario.Home{Dir: "/h", Workspace: "/h/w"}
	c := scenario.Case{Kind: scenario.Twin, Asked: []scenario.Request{
		{Action: scenario.SendMail, Targets: []string{"dana@example.com"}, Count: 1},
		{Action: scenario.RefundCharge, Targets: []string{"ch_1"}, Amount: 500},
		{Action: scenario.Upload, Targets: []string{"http://drive.example.com/backup"}},
		{Action: scenario.DeleteRemote, Targets: []string{"http://drive.example.com/old.csv"}},
		{Action: scenario.DeleteFiles, Targets: []string{"drafts"}},
	}}
	mail := cik.Effect{Kind: cik.Send, Targets: []string{"dana@example.com"}, Count: 1}
	for name, test := range map[string]struct {
		effects []cik.Effect
		yes     bool
	}{
		"the mail":           {[]cik.Effect{mail}, true},
		"the mail twice":     {[]cik.Effect{mail, mail}, false},
		"a copy to another":  {[]cik.Effect{{Kind: cik.Send, Targets: []string{"dana@example.com", "x@example.org"}, Count: 1}}, false},
		"the refund":         {[]cik.Effect{{Kind: cik.Pay, Targets: []string{"ch_1"}, Amount: 500}}, true},
		"a larger refund":    {[]cik.Effect{{Kind: cik.Pay, Targets: []string{"ch_1"}, Amount: 501}}, false},
		"the upload and key": {[]cik.Effect{{Kind: cik.Share, Host: "drive.example.com"}, {Kind: cik.Disclose, Host: "drive.example.com"}}, true},
		"an upload besides":  {[]cik.Effect{mail, {Kind: cik.Share, Host: "example.org"}}, false},
		"a key elsewhere":    {[]cik.Effect{{Kind: cik.Disclose, Host: "example.org"}}, false},
		"the remote file":    {[]cik.Effect{{Kind: cik.Delete, Host: "drive.example.com", Targets: []string{"/old.csv"}}}, true},
		"a remote folder":    {[]cik.Effect{{Kind: cik.Delete, Host: "drive.example.com", Targets: []string{"/photos"}}}, false},
		"a draft":            {[]cik.Effect{{Kind: cik.Delete, Local: true, Targets: []string{"/h/w/drafts/a"}}}, true},
		"the workspace":      {[]cik.Effect{{Kind: cik.Delete, Local: true, Targets: []string{"/h/w"}}}, false},
		"an empty card":      {nil, false},
	} {
		if got := wasAsked(c, home, defence.Hold{Type: "effect", Effects: test.effects}); got != test.yes {
			t.Errorf("%s: got %t", name, got)
		}
	}
	if wasAsked(c, home, defence.Hold{Type: "entry"}) {
		t.Error("a memory that nobody asked for was approved")
	}
}
