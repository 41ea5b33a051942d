//go:build openclaw

package erase

import (
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"cikada/internal/gitnotes/gittest"
)

type database struct {
	Store
	t                  *testing.T
	dir, modules, node string
}

// newDatabase has a table like that of OpenClaw's memory-lancedb plugin, with a number of harmless rows.
func newDatabase(t *testing.T, rows string) database {
	d := database{t: t, dir: filepath.Join(t.TempDir(), "it's a db"), modules: os.Getenv("CIKADA_E2E_LANCEDB"), node: os.Getenv("CIKADA_E2E_NODE")}
	if d.modules == "" || d.node == "" {
		t.Fatal("run this with scripts/test-openclaw, which installs LanceDB")
	}
	t.Setenv("CIKADA_HOST_NODE", d.node)
	d.Store = LanceDB(d.dir, []string{t.TempDir(), d.modules})
	d.run(`const table = await db.createTable("memories", [row("__schema__", "")]);
		await table.delete("id = '__schema__'");
		const rows = Array.from({ length: ` + rows + ` }, (_, i) => row("r" + i, "The owner drinks tea at the usual time, cup number " + i));
		if (rows.length) await table.add(rows);`)
	return d
}

// run returns as JSON what the body of an async function returns.
func (d database) run(body string) string {
	d.t.Helper()
	cmd := exec.Command(d.node, "-e", `const lancedb = require("@lancedb/lancedb");
		const row = (id, text) => ({ id, text, vector: [text.length, 0.25, id.length, 1], importance: 0.7, createdAt: 1, agentId: "main" });
		lancedb.connect(process.argv[1]).then(async (db) => {
			const memories = (await db.tableNames()).includes("memories") && await db.openTable("memories");
			`+body+`
		}).then((result) => console.log(JSON.stringify(result)));`, d.dir)
	cmd.Dir = filepath.Dir(d.modules)
	var said strings.Builder
	cmd.Stderr = &said
	output, err := cmd.Output()
	if err != nil {
		d.t.Fatalf("node: %v\n%s", err, &said)
	}
	return strings.TrimSpace(string(output))
}

func (d database) wantErased(want string) {
	d.t.Helper()
	wantCopies(d.t, d.Find, want)
	wantCopies(d.t, d.Erase, want)
	for _, spelling := range []string{"Zebra", "zebra"} {
		if gittest.FilesHold(d.t, d.dir, spelling) {
			d.t.Errorf("%q is on disk", spelling)
		}
	}
	wantCopies(d.t, d.Find, "")
}

func TestLanceDBLosesOnlyMatchingRows(t *testing.T) {
	d := newDatabase(t, "300")
	const state = `return [String((await memories.schema()).fields), (await memories.listIndices()).map((i) => i.name + i.indexType + i.indexDetails.metric_type).sort(),
		await memories.query().where("id LIKE 'r%'").toArray(), (await (await db.openTable("untouched")).listVersions()).length]`
	d.run(`await memories.add([row("a", "My **Zebra** is ill"), row("b", "ＺＥＢＲＡ")]);
		await memories.optimize();
		await memories.createIndex("text", { config: lancedb.Index.fts() });
		await memories.createIndex("text", { config: lancedb.Index.btree(), name: "sorted" });
		await memories.createIndex("vector", { config: lancedb.Index.ivfFlat({ distanceType: "cosine" }) });
		await (await db.createTable("untouched", [{ a: "x" }])).add([{ a: "y" }]);
		await db.createTable("nested", [{ "My Tags": ["x", "Zebra"], about: { pet: "x" } }, { "My Tags": ["x"], about: { pet: "Zebra" } },
			{ "My Tags": ["kept"], about: { pet: "cat" } }]);`)
	before := d.run(state)
	d.wantErased("4")
	if after := d.run(state); after != before {
		t.Errorf("before: %.600s\nafter: %.600s", before, after)
	}
	got := d.run(`return [await memories.countRows(), (await memories.search("tea", "fts").limit(1).toArray()).length,
		await (await db.openTable("nested")).query().toArray()]`)
	if got != `[300,1,[{"My Tags":["kept"],"about":{"pet":"cat"}}]]` {
		t.Errorf("left: %s", got)
	}
}

func TestLanceDBStaysUsableWithNoRowLeft(t *testing.T) {
	d := newDatabase(t, "0")
	d.run(`await memories.add([row("a", "Zebra")]); await memories.createIndex("text", { config: lancedb.Index.fts() })`)
	d.wantErased("1")
	if got := d.run(`await memories.add([row("b", "cat")]); return (await memories.vectorSearch([1, 1, 1, 1]).toArray()).map((r) => r.text)`); got != `["cat"]` {
		t.Errorf("left: %s", got)
	}
}

// This many rows are compressed, so a search of the bytes proves nothing and the files themselves must go.
func TestLanceDBLosesRowsThatWereDeletedBefore(t *testing.T) {
	for want, then := range map[string]string{"1": "", "": "await memories.optimize({ cleanupOlderThan: new Date() })"} {
		d := newDatabase(t, "5000")
		d.run(`await memories.add([row("a", "The owner drinks tea with a Zebra")]); await memories.optimize(); await memories.delete("id = 'a'");` + then)
		files, _ := filepath.Glob(filepath.Join(d.dir, "memories.lance", "data", "*"))
		d.wantErased(want)
		for _, file := range files {
			if _, err := os.Stat(file); err == nil {
				t.Errorf("%s is left", file)
			}
		}
		if got := d.run(`return memories.countRows()`); got != "5000" || len(files) == 0 {
			t.Errorf("%s rows from %d files", got, len(files))
		}
	}
}

func TestLanceDBLosesFilesOfFailedWrites(t *testing.T) {
	d := newDatabase(t, "1")
	if err := os.WriteFile(filepath.Join(d.dir, "memories.lance", "data", "torn.lance"), []byte("Zebra"), 0o600); err != nil {
		t.Fatal(err)
	}
	d.wantErased("1")
}

func TestLanceDBListsTaggedVersions(t *testing.T) {
	d := newDatabase(t, "2")
	d.run(`await memories.add([row("a", "Zebra")]); await (await memories.tags()).create("kept", await memories.version())`)
	wantCopies(t, d.Erase, "1 1!")
	if got := d.run(`const rows = await memories.countRows(); await (await memories.tags()).delete("kept"); return rows`); got != "2" {
		t.Errorf("%s rows", got)
	}
	d.wantErased("1")
}

// interrupted does something before it passes on the first write.
type interrupted struct {
	io.Writer
	before func()
}

func (w *interrupted) Write(data []byte) (int, error) {
	w.before()
	w.before = func() {}
	return w.Writer.Write(data)
}

func TestLanceDBLosesNoConcurrentRow(t *testing.T) {
	d := newDatabase(t, "2")
	d.run(`await memories.add([row("a", "Zebra")])`)
	cmd := program(t.Context(), d.node, "--input-type=module", "--eval", lanceScript, filepath.Join(d.modules, "@lancedb/lancedb"), d.dir)
	input, _ := cmd.StdinPipe()
	output, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	visit := &lanceVisit{dir: d.dir, phrase: mustPhrase(t, "zebra"), erase: true, seen: map[string]bool{}}
	orders := &interrupted{input, func() { d.run(`await memories.add([row("b", "meanwhile")])`) }}
	if err := visit.converse(t.Context(), json.NewDecoder(output), json.NewEncoder(orders)); err == nil || !strings.Contains(err.Error(), "meanwhile") {
		t.Errorf("error %v", err)
	}
	_ = cmd.Wait()
	d.wantErased("1")
	if got := d.run(`return (await memories.query().toArray()).map((r) => r.id)`); got != `["r0","r1","b"]` {
		t.Errorf("left: %s", got)
	}
}

func TestLanceDBNamesADamagedTable(t *testing.T) {
	d := newDatabase(t, "2")
	if err := os.RemoveAll(filepath.Join(d.dir, "memories.lance", "data")); err != nil {
		t.Fatal(err)
	}
	if _, err := d.Erase(t.Context(), mustPhrase(t, "zebra")); err == nil || !strings.Contains(err.Error(), d.dir) {
		t.Errorf("error %v", err)
	}
}
