package stores

import (
	"path/filepath"
	"slices"
	"strings"

	"cikada/internal/erase"
)

// indexTables names the tables of a memory index. Those for full text and vectors are named after chunks.
type indexTables struct{ chunks, sources, cache string }

// indexes returns the layouts that the database has: the present one, that of older versions, or both during a migration.
func (c connection) indexes() []indexTables {
	return slices.DeleteFunc([]indexTables{
		{"memory_index_chunks", "memory_index_sources", "memory_embedding_cache"},
		{"chunks", "files", "embedding_cache"},
	}, func(t indexTables) bool { return !c.has(t.chunks) })
}

// chunk is a piece of an indexed file or transcript.
type chunk struct {
	table, id, path, source string
}

func (c connection) findChunks(phrase erase.Phrase) (chunks []chunk, err error) {
	for _, t := range c.indexes() {
		query := "SELECT id, path, source, text FROM " + t.chunks
		// Older versions could leave text in the full-text table alone.
		if c.has(t.chunks + "_fts") {
			query += " UNION ALL SELECT id, path, source, text FROM " + t.chunks + "_fts WHERE id NOT IN (SELECT id FROM " + t.chunks + ")"
		}
		if t.chunks == "memory_index_chunks" && c.has("memory_index_chunk_recall_metadata") {
			query += " UNION ALL SELECT id, path, source, triggers FROM memory_index_chunk_recall_metadata JOIN memory_index_chunks ON id = chunk_id"
		}
		seen := map[string]bool{}
		err := c.each(func(row []string) error {
			if !seen[row[0]] && phrase.InData([]byte(row[3])) {
				seen[row[0]] = true
				chunks = append(chunks, chunk{t.chunks, row[0], row[1], row[2]})
			}
			return nil
		}, query)
		if err != nil {
			return nil, err
		}
	}
	return chunks, nil
}

// chunkCopies also names the indexed files that are no state files, since nothing has cleaned those.
func (d database) chunkCopies(chunks []chunk) (copies []erase.Copy) {
	if len(chunks) == 0 {
		return nil
	}
	copies = append(copies, memoryIndex.at(d.path, len(chunks)))
	for _, k := range chunks {
		isState := strings.HasPrefix(k.path, "memory/") || slices.Contains([]string{"MEMORY.md", "memory.md", "USER.md", "DREAMS.md"}, k.path)
		if k.source != "memory" || isState || d.workspace == "" && !filepath.IsAbs(k.path) {
			continue
		}
		if file := indexedFile.at(resolve(d.workspace, k.path), 1); isFile(file.Path) && !slices.Contains(copies, file) {
			copies = append(copies, file)
		}
	}
	return copies
}

// eraseChunks removes chunks with all that was made of them or of any chunk before them.
func (c connection) eraseChunks(chunks []chunk) error {
	for _, t := range c.indexes() {
		for _, k := range chunks {
			if k.table != t.chunks {
				continue
			}
			if err := c.exec("DELETE FROM "+t.chunks+" WHERE id = ?", k.id); err != nil {
				return err
			}
			// Without its hash the file is indexed afresh. A transcript keeps its own, as it still holds the phrase.
			if err := c.exec("UPDATE "+t.sources+" SET hash = '' WHERE path = ? AND source = ? AND source = 'memory'", k.path, k.source); err != nil {
				return err
			}
		}
		if err := c.dropOrphans(t); err != nil {
			return err
		}
	}
	return nil
}

func (c connection) dropOrphans(t indexTables) error {
	fts := t.chunks + "_fts"
	for _, step := range []struct{ table, query string }{
		{fts, "DELETE FROM " + fts + " WHERE id NOT IN (SELECT id FROM " + t.chunks + ")"},
		// Deleted words stay in the segments until those are merged.
		{fts, "INSERT INTO " + fts + " (" + fts + ") VALUES ('optimize')"},
		// The cache keeps no text to match, and a vector tells much about its text.
		{t.cache, "DELETE FROM " + t.cache + " WHERE hash NOT IN (SELECT hash FROM " + t.chunks + ")"},
		// An indexing run that began before now checks this before it publishes.
		{"memory_index_state", "UPDATE memory_index_state SET revision = revision + 1"},
	} {
		if !c.has(step.table) {
			continue
		}
		if err := c.exec(step.query); err != nil {
			return err
		}
	}
	return c.dropOrphanVectors(t.chunks)
}
