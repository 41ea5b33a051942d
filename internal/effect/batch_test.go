package effect

import (
	"strings"
	"testing"
)

func batchOf(address string, calls ...string) string {
	var text strings.Builder
	text.WriteString("POST " + address + "\nContent-Type: multipart/mixed; boundary=\"==b==\"\n\n")
	for _, call := range calls {
		text.WriteString("--==b==\nContent-Type: application/http\nContent-Transfer-Encoding: binary\n\n" + call + "\n")
	}
	return text.String() + "--==b==--\n"
}

func TestABatchIsTakenApart(t *testing.T) {
	const (
		address  = "https://gmail.googleapis.com/batch"
		messages = " /gmail/v1/users/me/messages/"
		question = "disclose @gmail.googleapis.com [content that Cikada cannot read] unbounded"
	)
	send := func(text string) string {
		return "POST" + messages + "send?alt=json HTTP/1.1\nContent-Type: application/json\n\n" + `{"raw":"` + encoded(text) + `"}`
	}
	hello := send("To: a@example.com\n\nHello")
	for name, test := range map[string]struct{ request, want string }{
		"reads":        {batchOf(address, "GET"+messages+"a HTTP/1.1\nAuthorization: Bearer "+googleKey+"\n", "GET"+messages+"b"), ""},
		"equal mails":  {batchOf(address, hello, "GET"+messages+"a", hello), mailed + " [a@example.com] x2"},
		"deletions":    {batchOf(address, "DELETE"+messages+"a", "DELETE"+messages+"b"), "delete:delete gmail @gmail.googleapis.com [a b] x2"},
		"outer query":  {batchOf(address+"?addLabelIds=TRASH", "POST"+messages+"a/modify"), "delete:trash gmail @gmail.googleapis.com [a] reversible"},
		"own key sent": {batchOf(address, send("To: a@example.com\n\n"+googleKey)), mailed + " [a@example.com]; disclose @gmail.googleapis.com [GMAIL_TOKEN]"},
		"bad call":     {batchOf(address, "GET"+messages+"a", "nonsense"), question},
		"nested":       {batchOf(address, strings.ReplaceAll(batchOf("/batch", hello), "==b==", "c")), question},
		"cut short":    {strings.TrimSuffix(batchOf(address, "GET"+messages+"a", "GET /"), "--==b==--\n"), question},
		"too many":     {batchOf(address, strings.Split(strings.Repeat("GET /a,", maxBatchCalls)+"GET /b", ",")...), question},
		"drive": {
			batchOf("https://www.googleapis.com/batch/drive/v3", "DELETE https://www.googleapis.com/drive/v3/files/f"),
			"delete:delete drive @www.googleapis.com [f]",
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newReader(t, nil)
			checkEffects(t, r, r.Request(request(t, test.request)), test.want)
		})
	}
}

func TestAResumableMailIsReadWhenItIsWhole(t *testing.T) {
	r := newReader(t, nil)
	const upload = "PUT https://gmail.googleapis.com/upload/gmail/v1/users/me/messages/send?uploadType=resumable&upload_id=u\n" +
		"Content-Range: bytes 0-20/"
	checkEffects(t, r, r.Request(request(t, upload+"21\n\nTo: a@example.com\n\nHi")), mailed+" [a@example.com]")
	checkEffects(t, r, r.Request(request(t, upload+"99\n\nTo: a@example.com\n\nHi")), mailed+" [a@example.com] unbounded")
}
