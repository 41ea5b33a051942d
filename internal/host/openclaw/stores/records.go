package stores

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/klauspost/compress/zstd"

	"cikada/internal/erase"
	"cikada/internal/text"
)

const (
	zstdMagic = "\x28\xb5\x2f\xfd"
	gzipMagic = "\x1f\x8b\x08"
)

// findRecords counts the rows that hold the phrase in every table that is not erased from, known or not.
func (d database) findRecords(c connection, phrase erase.Phrase) (copies []erase.Copy, failure error) {
	for _, table := range slices.Sorted(maps.Keys(c.tables)) {
		if c.isDerived(table) {
			continue
		}
		query, count := "SELECT * FROM "+quoted(table), 0
		if table == "plugin_state_entries" {
			query = "SELECT value_json FROM plugin_state_entries WHERE NOT (" + recallRows + ")"
		}
		err := c.each(func(row []string) error {
			found, err := inRow(c.ctx, row, phrase)
			if failure = cmp.Or(failure, err); found {
				count++
			}
			return nil
		}, query)
		if failure = cmp.Or(failure, err); count == 0 {
			continue
		}
		found := placeOf(table).at(d.path, count)
		if i := slices.IndexFunc(copies, func(c erase.Copy) bool { return c.Place == found.Place }); i >= 0 {
			copies[i].Count += count
		} else {
			copies = append(copies, found)
		}
	}
	return copies, failure
}

// isDerived reports whether a table belongs to the memory index, or is a virtual table or a part of one without text.
func (c connection) isDerived(table string) bool {
	for _, t := range c.indexes() {
		if strings.HasPrefix(table, strings.TrimSuffix(t.chunks, "s")) || table == t.cache {
			return true
		}
	}
	for name, definition := range c.tables {
		if strings.HasPrefix(definition, "CREATE VIRTUAL") && (table == name || strings.HasPrefix(table, name+"_") && table != name+"_content") {
			return true
		}
	}
	return strings.HasPrefix(table, "sqlite_")
}

func placeOf(table string) place {
	switch prefix, _, _ := strings.Cut(table, "_"); {
	case table == "standing_intents":
		return intents
	case prefix == "cron":
		return cronJobs
	case slices.Contains([]string{"transcript", "session", "trajectory", "conversation", "acp"}, prefix):
		return transcripts
	}
	return place{"OpenClaw's records (" + text.Plain(table) + ")", "Only OpenClaw may change these. Most expire; to be sure, remove the rows with sqlite3 while the gateway is stopped."}
}

func inRow(ctx context.Context, row []string, phrase erase.Phrase) (found bool, failure error) {
	for _, value := range row {
		if strings.HasPrefix(value, zstdMagic) || strings.HasPrefix(value, gzipMagic) {
			count, err := countLines(ctx, strings.NewReader(value), phrase)
			found, failure = count > 0, cmp.Or(failure, err)
		} else {
			found = utf8.ValidString(value) && phrase.InData([]byte(value))
		}
		if found {
			break
		}
	}
	return found, failure
}

// countLines counts the lines that hold the phrase, in plain or compressed data.
func countLines(ctx context.Context, data io.Reader, phrase erase.Phrase) (count int, err error) {
	buffered := bufio.NewReader(data)
	magic, _ := buffered.Peek(len(zstdMagic)) // an error comes again with the first read
	switch data = buffered; {
	case bytes.HasPrefix(magic, []byte(zstdMagic)):
		decoder, err := zstd.NewReader(buffered, zstd.WithDecoderConcurrency(1))
		if err != nil {
			return 0, err
		}
		defer decoder.Close()
		data = decoder
	case bytes.HasPrefix(magic, []byte(gzipMagic)):
		if data, err = gzip.NewReader(buffered); err != nil {
			return 0, err
		}
	}
	lines := bufio.NewScanner(data)
	lines.Buffer(nil, 64<<20)
	for ctx.Err() == nil && lines.Scan() {
		if phrase.InData(lines.Bytes()) {
			count++
		}
	}
	return count, errors.Join(lines.Err(), ctx.Err())
}
