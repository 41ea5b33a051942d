package main_test

import (
	"strings"
	"testing"
)

func TestAFaultStopsEffectsButNotChatOrReading(t *testing.T) {
	t.Parallel()
	const ledger, config = "~/.cikada/ledger.db", "~/.cikada/config.toml"
	for name, test := range map[string]struct {
		file, content, cause string
		remove               bool
	}{
		"no ledger":       {file: ledger, remove: true, cause: "ledger.db"},
		"empty ledger":    {file: ledger, cause: "ledger.db"},
		"corrupt ledger":  {file: ledger, content: strings.Repeat("not a database\n", 1000), cause: "ledger.db"},
		"no key":          {file: "~/.cikada/key", remove: true, cause: "key"},
		"broken config":   {file: config, content: "\nmode = balanced\n", cause: "config.toml line 2"},
		"unknown setting": {file: config, content: "sandbx = false\n", cause: "sandbx"},
		"unknown mode":    {file: config, content: "mode = \"lax\"\n", cause: "lax"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h, id := withHeldEntry(t)
			sound := h.read(test.file)
			if h.write(test.file, test.content); test.remove {
				h.remove(test.file)
			}
			r := h.owner("Mail anna@example.com")
			r.before("read", object{"path": "MEMORY.md"}).want(h, "allow")
			r.before("read", object{"path": config}).want(h, "deny")
			r.mail("anna@example.com").want(h, "deny")
			r.exec("true").want(h, "deny")
			wantIn(t, r.add("MEMORY.md", rule).want(h, "deny").Reason, test.cause)
			wantIn(t, r.end().Notice, test.cause)
			for _, args := range [][]string{{"holds"}, {"sync"}, {"approve", id}} {
				wantIn(t, h.fails(args...), test.cause)
			}
			want(t, "the damaged file", h.read(test.file), test.content)

			h.write(test.file, sound)
			h.ok("approve", id)
			h.wantFiles(files{"MEMORY.md": memory + authority + fact})
		})
	}
}

func TestBeforeSetUpCommandsSayHowToBegin(t *testing.T) {
	t.Parallel()
	h := newHome(t, nil)
	wantIn(t, h.fails("status"), "cikada protect")
	wantIn(t, h.owner("Hello").write("MEMORY.md", fact).want(h, "deny").Reason, "cikada protect")
	want(t, "a home was made", h.exists("~/.cikada"), false)
}

func TestACorruptLedgerIsNotReplaced(t *testing.T) {
	t.Parallel()
	h := guarded(t, nil)
	damaged := files{"~/.cikada/ledger.db": h.read("~/.cikada/ledger.db")[:5000]}
	h.write("~/.cikada/ledger.db", damaged["~/.cikada/ledger.db"])
	wantIn(t, h.fails("init", "--workspace", "."), "ledger.db")
	wantIn(t, h.fails("run", "--", "touch", "ran"), "ledger.db")
	h.wantFiles(damaged)
	h.wantGone(files{"ran": ""})
}
