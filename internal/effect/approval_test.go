package effect

import (
	"net/http"
	"strings"
	"testing"

	"cikada/internal/gate"
)

func TestApprovingACommandCoversItsRequests(t *testing.T) {
	const google, mail = "https://www.googleapis.com", "https://gmail.googleapis.com/gmail/v1/users/me"
	for _, test := range []struct{ script, request string }{
		{`gog gmail send --to a@example.com`, "POST " + mail + `/messages/send {"raw":"VG86IGFAZXhhbXBsZS5jb20KCkhp"}`},
		{`gog gmail trash m1 m2`, "POST " + mail + `/messages/batchModify {"ids":["m1","m2"],"addLabelIds":["TRASH"]}`},
		{`gog gmail settings delegates add a@example.com`, "POST " + mail + `/settings/delegates {"delegateEmail":"a@example.com"}`},
		{`gog drive upload notes.txt`, "POST " + google + "/upload/drive/v3/files {}"},
		{`gog drive share f --email a@example.com`, "POST " + google + `/drive/v3/files/f/permissions {"type":"user","emailAddress":"a@example.com"}`},
		{`gog drive share f --to anyone`, "POST " + google + `/drive/v3/files/f/permissions {"type":"anyone"}`},
		{`gog calendar create primary --attendees a@example.com`, "POST " + google + `/calendar/v3/calendars/primary/events {"attendees":[{"email":"a@example.com"}]}`},
		{`gh issue create -R o/r`, `POST https://api.github.com/graphql {"query":"mutation { createIssue(input: {}) { id } }"}`},
		{`gh pr merge 1 -R o/r`, `POST https://api.github.com/graphql {"query":"mutation { mergePullRequest(input: {}) { id } }"}`},
		{`gh gist create notes.txt`, "POST https://api.github.com/gists {}"},
		{`gh repo delete o/r`, "DELETE https://api.github.com/repos/o/r "},
		{`gh workflow disable ci.yml`, "PUT https://api.github.com/repos/o/r/actions/workflows/1/disable "},
		{`gh secret set A`, "PUT https://api.github.com/repos/o/r/actions/secrets/A {}"},
		{`stripe refunds create --charge ch_1 --amount 5`, "POST https://api.stripe.com/v1/refunds charge=ch_1&amount=5"},
		{`aws s3 cp notes.txt s3://b/`, "PUT https://b.s3.eu-west-1.amazonaws.com/notes.txt Tea"},
		{`aws s3 rm s3://b/a --recursive`, "DELETE https://b.s3.eu-west-1.amazonaws.com/a/1 "},
		{`aws ec2 terminate-instances --instance-ids i-1`, "POST https://ec2.eu-west-1.amazonaws.com/ Action=TerminateInstances"},
		{`aws iam create-access-key`, "POST https://iam.amazonaws.com/ Action=CreateAccessKey"},
		{`xurl post Hi`, `POST https://api.x.com/2/tweets {"text":"Hi"}`},
		{`ntn pages trash p1`, `PATCH https://api.notion.com/v1/pages/p1 {"in_trash":true}`},
		{`npm publish`, "PUT https://registry.npmjs.org/a {}"},
		{`twine upload notes.txt`, "POST https://upload.pypi.org/legacy/ a=b"},
	} {
		t.Run(test.script, func(t *testing.T) {
			r := workspace(t)
			parts := strings.SplitN(test.request, " ", 3)
			approved := command(t, r, test.script).Effects
			onWire := r.Request(Request{Method: parts[0], URL: parseURL(parts[1]), Header: http.Header{}, Body: []byte(parts[2])})
			if len(onWire) == 0 {
				t.Fatal("the request has no effect")
			}
			for _, e := range onWire {
				if _, covered := gate.Allowance(approved).Spend(e); !covered {
					t.Errorf("%s does not cover %s", describe(r, approved), describe(r, onWire))
				}
			}
		})
	}
}
