package stores

import (
	"database/sql"
	"strings"
	"testing"

	"cikada/internal/erase"
)

// index makes a memory index with the canary in a state file, a transcript and an extra file. Each vector has four bytes.
func (m machine) index(name string, t indexTables) *sql.DB {
	return m.open(name, strings.NewReplacer("CHUNKS", t.chunks, "SOURCES", t.sources, "CACHE", t.cache).Replace(`
		CREATE TABLE SOURCES (path, source, hash); CREATE TABLE CHUNKS (id UNIQUE, path, source, hash, text); CREATE TABLE CACHE (hash, embedding);
		CREATE VIRTUAL TABLE CHUNKS_fts USING fts5(text, id UNINDEXED, path UNINDEXED, source UNINDEXED);
		INSERT INTO CHUNKS VALUES ('a', 'MEMORY.md', 'memory', 'ha', '- The word is **zebrafinch**'||char(10)||'  quartz.'), ('b', 'USER.md', 'memory', 'hb', '- The glaze is celadon.'),
			('c', 'sessions/s.jsonl', 'sessions', 'hc', 'User: zebrafinch quartz'), ('d', 'notes/x.md', 'memory', 'hd', 'ZEBRAFINCH QUARTZ');
		INSERT INTO SOURCES SELECT path, source, hash FROM CHUNKS; INSERT INTO CHUNKS_fts SELECT text, id, path, source FROM CHUNKS;
		INSERT INTO CACHE VALUES ('ha', 'VecA'), ('hb', 'VecB'), ('stale', 'VecS');
		CREATE TABLE CHUNKS_vec_rowids (rowid INTEGER PRIMARY KEY, id, chunk_id INTEGER, chunk_offset INTEGER);
		CREATE TABLE CHUNKS_vec_chunks (chunk_id INTEGER PRIMARY KEY, size, validity, rowids); CREATE TABLE CHUNKS_vec_vector_chunks00 (rowid PRIMARY KEY, vectors);
		INSERT INTO CHUNKS_vec_rowids VALUES (1, 'a', 5, 0), (2, 'b', 5, 1);
		INSERT INTO CHUNKS_vec_chunks VALUES (5, 8, x'03', unhex('01000000000000000200000000000000' || hex(zeroblob(48))));
		INSERT INTO CHUNKS_vec_vector_chunks00 (_rowid_, rowid, vectors) VALUES (5, 5, unhex(hex('VecAVecBVecS') || hex(zeroblob(20))));
		PRAGMA writable_schema = ON;
		INSERT INTO sqlite_master VALUES ('table', 'CHUNKS_vec', 'CHUNKS_vec', 0, 'CREATE VIRTUAL TABLE CHUNKS_vec USING vec0(id TEXT PRIMARY KEY, embedding FLOAT[1])');
		PRAGMA writable_schema = OFF;`))
}

var presentIndex = indexTables{"memory_index_chunks", "memory_index_sources", "memory_embedding_cache"}

func TestIndexIsErasedDownToTheBytes(t *testing.T) {
	for name, tables := range map[string]indexTables{mainDB: presentIndex, ".openclaw/memory/main.sqlite": {"chunks", "files", "embedding_cache"}} {
		m := newMachine(t, "")
		m.touch(".openclaw/workspace/notes/x.md")
		db := m.index(name, tables)
		want := []string{"3 in OpenClaw's memory index at @/" + name, "1 in a file that OpenClaw indexes at @/.openclaw/workspace/notes/x.md (left)"}
		m.wantLines(m.copies(erase.Store.Find), want...)
		m.wantLines(m.copies(erase.Store.Erase), want...)
		m.wantLines(m.copies(erase.Store.Find))
		m.wantNoTrace("VecA", "VecS")

		m.wantValue(db, "SELECT id FROM "+tables.chunks+"_fts('celadon')", "b")
		m.wantValue(db, "SELECT group_concat(path || '=' || hash) FROM "+tables.sources, "MEMORY.md=,USER.md=hb,sessions/s.jsonl=hc,notes/x.md=")
		m.wantValue(db, "SELECT group_concat(embedding) FROM "+tables.cache, "VecB")
		m.wantValue(db, "SELECT group_concat(id) FROM "+tables.chunks+"_vec_rowids", "b")
		m.wantValue(db, "SELECT hex(validity) || ' ' || rtrim(hex(rowids), '0') FROM "+tables.chunks+"_vec_chunks", "02 000000000000000002")
		m.wantValue(db, "SELECT CAST(substr(vectors, 5, 4) AS TEXT) FROM "+tables.chunks+"_vec_vector_chunks00 WHERE _rowid_ = 5", "VecB")
	}
}

func TestWhatTheGatewayHasDeletedIsErasedToo(t *testing.T) {
	m := newMachine(t, "")
	db := m.index(mainDB, presentIndex)
	m.exec(db, `INSERT INTO memory_index_chunks (id, text) VALUES ('long', replace(hex(zeroblob(5000)), '00', 'zebrafinch quartz '));
		PRAGMA wal_checkpoint; DELETE FROM memory_index_chunks WHERE id != 'b'; DELETE FROM memory_index_chunks_fts WHERE id != 'b'`)
	m.wantLines(m.copies(erase.Store.Erase))
	m.wantNoTrace("VecA")
}

func TestAReaderThatKeepsTheLogAliveIsReported(t *testing.T) {
	m := newMachine(t, "")
	db := m.index(mainDB, presentIndex)
	m.exec(db, "BEGIN; SELECT count(*) FROM memory_index_chunks")
	m.wantLines(m.copies(erase.Store.Erase), "3 in OpenClaw's memory index at @/"+mainDB, "0 in unused space in OpenClaw's database at @/"+mainDB+" (left)")
	m.exec(db, "COMMIT")
	m.wantLines(m.copies(erase.Store.Erase))
	m.wantNoTrace()
}

func TestAnUnknownIndexIsLeftWholeAndIsAnError(t *testing.T) {
	m := newMachine(t, "")
	db := m.index(mainDB, presentIndex)
	m.exec(db, "UPDATE memory_index_chunks_vec_chunks SET size = 3")
	_, err := database{path: m.path(mainDB)}.Erase(t.Context(), m.phrase())
	if err == nil || !strings.Contains(err.Error(), "layout of memory_index_chunks_vec is unknown") {
		t.Errorf("got %v", err)
	}
	m.wantValue(db, "SELECT count(*) FROM memory_index_chunks", "4")
}

func TestRecallsGoAndPreimagesKeepTheirRest(t *testing.T) {
	m := newMachine(t, "")
	db := m.open(stateDB, stateTables+`INSERT INTO plugin_state_entries VALUES
		('memory-core', 'short-term-recall', 'k1', '{"value": {"snippet": "zebrafinch quartz"}}'), ('memory-core', 'short-term-phase-signals', 'k1', '{}'),
		('memory-core', 'short-term-recall', 'k2', '{"value": {"snippet": "celadon"}}'), ('memory-core', 'short-term-phase-signals', 'k2', '{}'),
		('memory-core', 'memory-host.events', 'e', '{"event": {"query": "a zebrafinch quartz"}}'),
		('memory-core', 'dreaming-memory-backups', 'broken', '{zebrafinch quartz'),
		('memory-core', 'dreaming-memory-backups', 'p', '{"value": {"content": "- zebrafinch quartz\n- abc\n", "contentHash": "old"}}')`)
	m.wantLines(m.copies(erase.Store.Erase), "4 in OpenClaw's recall and dreaming records at @/"+stateDB)
	m.wantNoTrace()
	m.wantValue(db, "SELECT group_concat(entry_key) FROM plugin_state_entries", "k2,k2,p")
	m.wantValue(db, "SELECT value_json -> 'value' FROM plugin_state_entries WHERE entry_key = 'p'",
		`{"content":"- abc\n","contentHash":"7f8fe5f9c9d69c5d65f2594c81c2c1ee1db4185bb09a029a411c0b9bb8966e68"}`)
}
