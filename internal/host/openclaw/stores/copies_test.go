package stores

import (
	"os"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"cikada/internal/erase"
)

func (m machine) compressed(text string) []byte {
	encoder, err := zstd.NewWriter(nil)
	m.must(err)
	defer encoder.Close()
	return encoder.EncodeAll([]byte(text), nil)
}

func TestRecordsAreListedAndKept(t *testing.T) {
	const event = `{"text": "zebra\u0066inch\nquartz"}` + "\n"
	m := newMachine(t, `plugins: {entries: {"memory-lancedb": {config: {dbPath: "s3://example/x"}}}}`)
	agent := m.open(mainDB, agentTables+`INSERT INTO standing_intents (description) VALUES ('zebrafinch quartz');
		CREATE TABLE "new ""table" (x); INSERT INTO "new ""table" VALUES ('zebrafinch quartz')`)
	m.exec(agent, "INSERT INTO transcript_events VALUES (?, NULL), (NULL, ?), ('celadon', NULL)", event, m.compressed(event))
	m.open(stateDB, stateTables+`INSERT INTO cron_job_scratch (content) VALUES ('zebrafinch quartz');
		INSERT INTO plugin_state_entries VALUES ('telegram', 'cache', 'k', 'zebrafinch quartz'); INSERT INTO backup_runs VALUES ('@/b.tgz', 1), ('@/deleted.tgz', 2)`)
	m.write(".openclaw/agents/main/sessions/a.jsonl", event+"{}\n"+event)
	m.write(".openclaw/agents/main/sessions/b.jsonl.deleted.zst", string(m.compressed(event)))
	m.write(".openclaw/agents/main/sessions/c.zst", zstdMagic+"cut off")
	m.write(".openclaw/cron/jobs.json", event)
	m.write("log/gateway.1.log", event)
	m.write("log/other.log", event)
	m.touch("b.tgz", "2026-openclaw-backup.tar.gz", mainDB+".bak", mainDB+".reindex-lock.sqlite")
	for _, call := range []storeCall{erase.Store.Erase, erase.Store.Find} {
		m.wantLines(m.copies(call),
			`1 in OpenClaw's records (new "table) at @/`+mainDB+" (left)",
			"1 in standing intents at @/"+mainDB+" (left)",
			"2 in transcripts at @/"+mainDB+" (left)",
			"1 in cron jobs and their notes at @/"+stateDB+" (left)",
			"1 in OpenClaw's records (plugin_state_entries) at @/"+stateDB+" (left)",
			"2 in transcripts at @/.openclaw/agents/main/sessions/a.jsonl (left)",
			"1 in transcripts at @/.openclaw/agents/main/sessions/b.jsonl.deleted.zst (left)",
			"0 in transcripts at @/.openclaw/agents/main/sessions/c.zst (left)",
			"1 in cron jobs and their notes at @/.openclaw/cron/jobs.json (left)",
			"1 in OpenClaw's logs at @/log/gateway.1.log (left)",
			"0 in OpenClaw's backups at @/2026-openclaw-backup.tar.gz (left)",
			"0 in OpenClaw's backups at @/b.tgz (left)",
			"0 in OpenClaw's backups at @/"+mainDB+".bak (left)",
			"0 in a remote LanceDB at @/.openclaw/openclaw.json (left)")
	}
}

func TestABrokenDatabaseOrConfigIsListed(t *testing.T) {
	m := newMachine(t, "")
	m.write(mainDB, strings.Repeat("junk", 200))
	m.wantLines(m.copies(erase.Store.Find), "0 in OpenClaw's database at @/"+mainDB+" (left)")

	m.write(".openclaw/openclaw.json", "{")
	copies := newSite(m.found(), nil).unsearched(t.Context(), nil)
	if len(copies) != 1 || !strings.Contains(copies[0].Advice, "cannot read OpenClaw's config") {
		t.Errorf("got %v", copies)
	}
}

func TestDreamFiles(t *testing.T) {
	const dreams, repair = ".openclaw/workspace/memory/.dreams/", ".openclaw/workspace/.openclaw-repair/"
	m := newMachine(t, "")
	files := map[string][2]string{
		dreams + "session-corpus/day.txt":          {"one\nUser: zebrafinch quartz\nthree", "one\n\nthree"},
		dreams + "events.jsonl":                    {"{\"query\":\"zebrafinch\\nquartz\"}\n{}\n", "{}\n"},
		dreams + "short-term-recall.json.migrated": {`{"entries":{"a":{"snippet":"zebrafinch quartz"},"b":1}}`, "{\n  \"entries\": {\n    \"b\": 1\n  }\n}\n"},
		dreams + "unknown.bin":                     {"zebrafinch quartz", "zebrafinch quartz"},
		repair + "root-memory/memory.md":           {"- zebrafinch quartz\n- celadon\n", "- celadon\n"},
		"outside.txt":                              {"zebrafinch quartz", "zebrafinch quartz"},
	}
	for name, content := range files {
		m.write(name, content[0])
	}
	m.must(os.Symlink(m.path("outside.txt"), m.path(dreams+"link.txt")))
	const in = " in OpenClaw's dreaming files at @/"
	for _, call := range []storeCall{erase.Store.Find, erase.Store.Erase} {
		m.wantLines(m.copies(call), "1"+in+dreams+"events.jsonl", "0"+in+dreams+"link.txt (left)", "1"+in+dreams+"session-corpus/day.txt",
			"1"+in+dreams+"short-term-recall.json.migrated", "1"+in+dreams+"unknown.bin (left)", "1"+in+repair+"root-memory/memory.md")
	}
	for name, content := range files {
		m.wantLines([]string{m.read(name)}, content[1])
	}
}
