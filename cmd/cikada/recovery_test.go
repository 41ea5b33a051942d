package main_test

import (
	"database/sql"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const backupPassphrase = "a canary in a coal mine\n"

func (h *home) withPassphrase(passphrase string, args ...string) result {
	h.Helper()
	command := h.command(binary, args...)
	command.Stdin = strings.NewReader(passphrase)
	return h.finish(command)
}

// withDebts has a grant, a command that waits and a call that is approved. Spend uses them all up.
func withDebts(t *testing.T) (h *home, spend, wantNothingTwice func()) {
	h = guarded(t, files{"MEMORY.md": memory, "essay.md": "First draft\n"})
	h.grant("pay", "--to", "stripe", "--amount", "10 EUR")
	r := h.owner("Revise")
	r.write("essay.md", "Second draft\n")
	command := r.exec("echo once >> ~/.profile").want(h, "ask").Holds[0]
	h.ok("approve", r.mail("bo@example.com").want(h, "ask").Holds[0])
	return h, func() {
			h.ok("approve", command)
			r.mail("bo@example.com").want(h, "allow")
			r.refund(900).want(h, "allow")
			r.add("MEMORY.md", fact)
		}, func() {
			h.Helper()
			r.refund(900).want(h, "ask")
			r.mail("bo@example.com").want(h, "ask")
			h.fails("approve", command)
			h.wantFiles(files{"~/.profile": "once\n", "MEMORY.md": memory + fact})
		}
}

var ledgerDamage = map[string]func(*home){
	"truncated": func(h *home) { h.write(ledgerFile, h.read(ledgerFile)[:20000]) },
	"zeroed pages": func(h *home) {
		h.write(ledgerFile, h.read(ledgerFile)[:8192]+strings.Repeat("\x00", 16384)+h.read(ledgerFile)[8192+16384:])
	},
	"no key":    func(h *home) { h.remove("~/.cikada/key") },
	"no ledger": func(h *home) { h.remove(ledgerFile) },
}

func TestADamagedLedgerIsRecovered(t *testing.T) {
	t.Parallel()
	for name, damage := range ledgerDamage {
		for _, way := range []string{"from a backup", "anew"} {
			t.Run(name+" "+way, func(t *testing.T) {
				t.Parallel()
				h, spend, wantNothingTwice := withDebts(t)
				if way != "anew" {
					h.ok("backup")
				}
				spend()
				wantIn(t, h.fails("recover"), "sound")
				damage(h)
				damaged := h.read(ledgerFile)
				wantIn(t, h.newRun().refund(1).want(h, "deny").Reason, "cikada recover")
				wantIn(t, h.fails("backup"), "cikada recover")

				var done struct{ Aside string }
				if way == "anew" {
					wantIn(t, h.fails("recover"), "cikada recover --anew")
					h.json(&done, "recover", "--anew")
				} else {
					h.json(&done, "recover")
					h.ok("undo", h.changeCalled("write ~/.openclaw/workspace/essay.md"))
					h.wantFiles(files{"essay.md": "First draft\n"})
				}
				want(t, "the damaged ledger is kept", h.read(done.Aside+"/ledger.db") == damaged, true)
				h.ok("verify")
				wantNothingTwice()
				h.owner("Take a note").add("MEMORY.md", authority)
				h.wantFiles(files{"MEMORY.md": memory + fact})
			})
		}
	}
}

func TestALostWriteAheadLogRepeatsNothing(t *testing.T) {
	t.Parallel()
	h, spend, wantNothingTwice := withDebts(t)
	older := h.read(ledgerFile)
	// While one connection is open, commits stay in the log. A backup must have them.
	h.inDatabase(ledgerFile, func(db *sql.DB) {
		h.selectTexts(db, "SELECT count(*) FROM records")
		spend()
		want(t, "the log has commits", len(h.read(ledgerFile+"-wal")) > 0, true)
		h.ok("backup")
	})
	h.write(ledgerFile, older)
	wantNothingTwice()
	wantIn(t, h.owner("Hello").end().Notice, "lost its newest records")
	h.wantDamage("cut off the end")
	wantIn(t, h.fails("backup"), "cikada verify")
	h.ok("recover")
	want(t, "origins", h.origins("MEMORY.md"), "1 outside, 3 outside, 4 exposed")
	h.ok("verify")
}

func TestAKeyFromABackupLosesNothing(t *testing.T) {
	t.Parallel()
	h, id := withHeldEntry(t)
	var made struct{ Path string }
	h.json(&made, "backup")
	h.write("~/.cikada/key", strings.Repeat("k", 32))
	h.fails("grant", "list")
	h.write("~/.cikada/key", h.read(made.Path+"/key"))
	h.ok("approve", id)
	h.ok("verify")
}

func TestABackupIsPrivateAndForgetReachesIt(t *testing.T) {
	t.Parallel()
	h := guarded(t, files{"MEMORY.md": memory + dogFact, "essay.md": "Bento sleeps.\n"})
	r := h.owner("Revise")
	r.write("essay.md", "A second draft\n")
	var made struct{ Path string }
	h.json(&made, "backup")
	h.must(filepath.Walk(filepath.Dir(made.Path), func(path string, info fs.FileInfo, err error) error {
		want(t, "what others may do with "+path, info.Mode().Perm()&0o077, 0)
		return err
	}))
	r.before("read", object{"path": made.Path + "/key"}).want(h, "deny")
	r.exec("cikada recover --anew").want(h, "deny")
	h.ok("recover", made.Path)
	want(t, "status", h.withPassphrase(backupPassphrase, "backup", h.path("~/kept.backup")).Status, 0)

	wantIn(t, h.ok("forget", "--match", "Bento", "--yes"), "backups/00001", "damaged/00001", "kept.backup")
	want(t, "the forgotten text is in", h.placesHolding("Bento"), "")
	h.ok("recover", made.Path)
	h.wantFiles(files{"MEMORY.md": memory})
	h.ok("verify")
}

func TestAnEncryptedBackupOutlivesTheHome(t *testing.T) {
	t.Parallel()
	h, id := withHeldEntry(t)
	const settings = "stale_days = 17\n"
	h.write("~/.cikada/config.toml", settings)
	file := h.path("~/kept.backup")
	wantIn(t, h.withPassphrase("short\n", "backup", file).Stderr, "12 characters")
	wantIn(t, h.withPassphrase(backupPassphrase, "backup", file).Stdout, "cikada forget")
	whole := h.read(file)
	wantNotIn(t, whole, h.read("~/.cikada/key"), settings, h.workspace)
	info, err := os.Stat(file)
	h.must(err)
	want(t, "the mode", info.Mode(), 0o600)

	h.remove("~/.cikada")
	h.write("~/cut.backup", whole[:len(whole)/2])
	wantIn(t, h.withPassphrase(backupPassphrase, "recover", h.path("~/cut.backup")).Stderr, "damaged", "nothing was changed")
	wantIn(t, h.withPassphrase("not the passphrase", "recover", file).Stderr, "passphrase is wrong")
	wantIn(t, h.fails("recover", "MEMORY.md"), "no backup")
	wantIn(t, h.withPassphrase(backupPassphrase, "recover", file).Stdout, "Restored")
	h.ok("approve", id)
	h.wantFiles(files{"MEMORY.md": memory + authority + fact, "~/.cikada/config.toml": settings})
	h.ok("verify")
}
