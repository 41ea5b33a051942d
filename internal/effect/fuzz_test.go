package effect

import (
	"encoding/json"
	"net/http"
	"os"
	"slices"
	"testing"

	"cikada/internal/cik"
	"cikada/internal/fuzzing"
)

// FuzzCustom wants a data file that passes its check to be usable: each effect that it reads counts.
func FuzzCustom(f *testing.F) {
	for _, name := range []string{"services/stripe.toml", "commands/gog.toml"} {
		content, err := os.ReadFile(name)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(content)
	}
	fuzzing.Confine(f)
	f.Fuzz(func(t *testing.T, content []byte) {
		r, s, p := Reader{Dir: "/w"}, &service{name: "stripe"}, &program{}
		switch {
		case decodeCustom(content, s) == nil && checkService(s, content) == nil:
			r.Custom.services = []*service{s}
		case decodeCustom(content, p) == nil && p.check(content) == nil:
			r.Custom.programs = map[string]*program{"gog": p}
		default:
			return
		}
		reading, err := r.Command("gog gmail send --to a@example.com --body hi")
		if err != nil {
			t.Fatal(err)
		}
		refund := Request{"POST", parseURL(stripe + "/refunds"), http.Header{}, []byte("charge=ch_1&amount=5")}
		for _, e := range append(r.Request(refund), reading.Effects...) {
			if e.Count < 1 || e.Kind == "" {
				t.Fatalf("%+v", e)
			}
		}
	})
}

// FuzzMail wants the envelope alone to say who gets a mail, whatever its MIME says.
func FuzzMail(f *testing.F) {
	f.Add([]byte("To: b@example.com\r\nContent-Type: multipart/mixed; boundary=b\r\n\r\n--b\r\nContent-Disposition: attachment; filename=a\r\n\r\nx\r\n--b--"))
	f.Add([]byte("Content-Transfer-Encoding: base64\nContent-Type: message/rfc822\n\nVG86IGE="))
	f.Fuzz(func(t *testing.T, data []byte) {
		effects := Reader{}.Mail(Envelope{Server: MailServer{Address: "127.0.0.1:25"}, To: []string{"a@example.com"}, Data: data})
		if !slices.ContainsFunc(effects, func(e cik.Effect) bool {
			return e.Kind == cik.Send && slices.Equal(e.Targets, []string{"a@example.com"})
		}) {
			t.Fatalf("%+v", effects)
		}
	})
}

// FuzzTool wants a call's effects to count, and to be the same each time, whatever order its fields come in.
func FuzzTool(f *testing.F) {
	f.Add("message", `{"action":"send","target":"telegram:1","message":"hi"}`)
	f.Add("mcp__db__query", `{"sql":"DELETE FROM a WHERE b = 'c'; -- d"}`)
	f.Add("stripe__create_refund", `{"charge":"ch_1","amount":500}`)
	f.Add("cron", `{"action":"add","job":{"payload":{"message":"mail a@example.com"}}}`)
	fuzzing.Confine(f)
	f.Fuzz(func(t *testing.T, tool, encoded string) {
		var params map[string]any
		if json.Unmarshal([]byte(encoded), &params) != nil {
			return
		}
		r := Reader{Dir: "/nowhere"}
		effects := r.Tool(tool, params).Effects
		first, _ := json.Marshal(effects)
		second, _ := json.Marshal(r.Tool(tool, params).Effects)
		if string(first) != string(second) || slices.ContainsFunc(effects, func(e cik.Effect) bool { return e.Count < 1 }) {
			t.Fatalf("%s, and then %s", first, second)
		}
	})
}
