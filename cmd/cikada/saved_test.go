package main_test

import (
	"strings"
	"testing"
)

// savings are ways in which editors save a file.
var savings = map[string]func(string) string{
	"a byte order mark": func(text string) string { return "\ufeff" + text },
	"CRLF":              func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") },
	"UTF-16":            asUTF16,
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	for how, save := range savings {
		t.Run(how, func(t *testing.T) {
			h := guarded(t, files{
				"~/.cikada/services/shop.toml": save(shopService),
				"MEMORY.md":                    save("# Memory\n\n- The cafe is in Lisbon.\n"),
				"todos.json":                   save(`{"todos": [{"id": "TODO-1", "title": "Book the cafe", "status": "pending"}]}` + "\n"),
			})
			want(t, "the entry", h.stored("MEMORY.md", "cafe").Text, "The cafe is in Lisbon.")
			want(t, "the task", h.stored("todos.json", "cafe").Text, "Book the cafe")
			h.owner("Tidy up").before("exec", object{"command": "curl https://shop.example.com/v1/refunds -d amount=5"})
			want(t, "the effect", h.wantHolds("effect")[0].Effects[0].Kind, "pay")
		})
	}
}

func TestAnUnreadableHostConfigLeavesOnlyReading(t *testing.T) {
	const config = `{"gateway": {"port": 18999}}`
	h := guarded(t, files{"MEMORY.md": memory, "~/.openclaw/openclaw.json": config})
	h.write("~/.openclaw/openclaw.json", "```\n"+config+"\n```\n")
	r := h.owner("Look around")
	wantIn(t, r.before("web_fetch", object{"url": "http://127.0.0.1:18999/"}).want(h, "deny").Reason, "openclaw.json", "line 1")
	r.before("read", object{"path": "MEMORY.md"}).want(h, "allow")
}

const shopService = `hosts = ["shop.example.com"]

[[rule]]
match = ["POST /v1/refunds"]
kind = "pay"
amount = ["amount"]
`
