package stores

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"cikada/internal/erase"
	"cikada/internal/text"
)

// maxLiveVacuum keeps the lock of a VACUUM well within the five seconds that the gateway waits for one.
const maxLiveVacuum = 128 << 20

// Find implements erase.Store.
func (d database) Find(ctx context.Context, phrase erase.Phrase) (copies []erase.Copy, _ error) {
	err := d.read(ctx, func(c connection) error {
		erasable, indexErr := d.findErasable(c, phrase)
		records, err := d.findRecords(c, phrase)
		copies = slices.Concat(erasable.copies, records)
		return errors.Join(indexErr, err)
	})
	if err != nil {
		copies = append(copies, place{name: "OpenClaw's database"}.unreadable(d.path, err))
	}
	return copies, ctx.Err()
}

// Erase implements erase.Store. It cleans up even where no row matches, since the gateway may have indexed the
// cleaned files already, which leaves the old text in free pages, in the log and in the full-text segments.
func (d database) Erase(ctx context.Context, phrase erase.Phrase) (copies []erase.Copy, _ error) {
	inUse := d.inUse()
	err := d.write(ctx, func(c connection) error {
		// The search is slow, so it comes before the lock.
		found, err := d.findErasable(c, phrase)
		if err == nil {
			err = c.transact(func() error { return errors.Join(c.eraseChunks(found.chunks), c.eraseRecalls(found.recalls, phrase)) })
		}
		if err != nil {
			return err
		}
		copies = found.copies
		if err := d.scrub(c, inUse); err != nil {
			copies = append(copies, erase.Copy{Place: "unused space in OpenClaw's database", Path: d.path, Advice: fmt.Sprintf(
				"It could not be cleared: %s. Stop the gateway, and forget the text again.", text.Plain(err.Error()))})
		}
		records, err := d.findRecords(c, phrase)
		if copies = append(copies, records...); err != nil {
			copies = append(copies, place{name: "OpenClaw's database"}.unreadable(d.path, err))
		}
		return ctx.Err()
	})
	if err != nil {
		return copies, fmt.Errorf("cannot erase from %s: %w\nStop the gateway, run `openclaw doctor`, and forget the text again", d.path, err)
	}
	return copies, nil
}

// erasable is what holds the phrase and may be removed.
type erasable struct {
	chunks  []chunk
	recalls []recall
	copies  []erase.Copy
}

func (d database) findErasable(c connection, phrase erase.Phrase) (found erasable, err error) {
	if found.chunks, err = c.findChunks(phrase); err != nil {
		return found, err
	}
	found.copies = d.chunkCopies(found.chunks)
	if found.recalls, err = c.findRecalls(phrase); len(found.recalls) > 0 {
		found.copies = append(found.copies, recallStore.at(d.path, len(found.recalls)))
	}
	return found, err
}

// scrub clears the bytes that deleted rows leave behind. The gateway deletes without overwriting.
func (d database) scrub(c connection, inUse bool) error {
	info, err := os.Stat(d.path)
	if err != nil {
		return err
	}
	if inUse && info.Size() > maxLiveVacuum {
		err = errors.New("the database is too large to rewrite while it is in use")
	} else {
		err = c.exec("VACUUM")
	}
	result, checkpointErr := c.texts("PRAGMA wal_checkpoint(TRUNCATE)")
	if checkpointErr == nil && result[0][0] != "0" {
		checkpointErr = errors.New("another program is reading the database")
	}
	return cmp.Or(err, checkpointErr)
}
