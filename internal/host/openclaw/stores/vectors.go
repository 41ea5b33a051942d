package stores

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
)

// The vec0 module of sqlite-vec cannot be loaded here, but it keeps its data in ordinary tables. Vectors lie in blocks
// of slots: NAME_rowids maps an id to its block and slot, NAME_chunks has a block's bitmap of used slots and their
// row ids, and NAME_vector_chunks00 has its vectors.

// dropOrphanVectors frees the slots of chunks that are gone, and zeroes every free slot, which older versions did not.
func (c connection) dropOrphanVectors(chunks string) error {
	table := chunks + "_vec"
	if !c.has(table + "_rowids") {
		return nil
	}
	if err := c.exec("DELETE FROM " + table + "_rowids WHERE id NOT IN (SELECT id FROM " + chunks + ")"); err != nil {
		return err
	}
	blocks, err := c.texts("SELECT chunk_id FROM " + table + "_chunks")
	for _, row := range blocks {
		if err == nil {
			err = c.clearFreeSlots(table, row[0])
		}
	}
	return err
}

func (c connection) clearFreeSlots(table, block string) error {
	var size int
	var validity, rowids, vectors []byte
	err := c.conn.QueryRowContext(c.ctx, "SELECT size, validity, rowids, vectors FROM "+table+"_chunks JOIN "+table+
		"_vector_chunks00 AS v ON v._rowid_ = chunk_id WHERE chunk_id = ?", block).Scan(&size, &validity, &rowids, &vectors)
	if err != nil {
		return err
	}
	if size <= 0 || len(validity)*8 != size || len(rowids) != size*8 || len(vectors)%size != 0 {
		return fmt.Errorf("the layout of %s is unknown", table)
	}
	used := map[string]bool{}
	err = c.each(func(row []string) error {
		used[row[0]] = true
		return nil
	}, "SELECT chunk_offset FROM "+table+"_rowids WHERE chunk_id = ?", block)
	if err != nil {
		return err
	}
	before, width := slices.Concat(validity, rowids, vectors), len(vectors)/size
	for slot := range size {
		if !used[strconv.Itoa(slot)] {
			validity[slot/8] &^= 1 << (slot % 8)
			clear(rowids[slot*8:][:8])
			clear(vectors[slot*width:][:width])
		}
	}
	if bytes.Equal(before, slices.Concat(validity, rowids, vectors)) {
		return nil
	}
	if err := c.exec("UPDATE "+table+"_chunks SET validity = ?, rowids = ? WHERE chunk_id = ?", validity, rowids, block); err != nil {
		return err
	}
	return c.exec("UPDATE "+table+"_vector_chunks00 SET vectors = ? WHERE _rowid_ = ?", vectors, block)
}
