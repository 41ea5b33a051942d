package erase

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// lanceVisit decides, table by table, what lancedb.js does.
type lanceVisit struct {
	dir    string
	phrase Phrase
	erase  bool

	// Of the table that is being read: the ids of matching rows, their texts, and how many more are in old versions.
	rows []string
	seen map[string]bool
	old  int

	reached, pinned, stuck int
	unindexed              bool
}

type lanceMessage struct {
	Step, Table, Row string
	Texts            []string
	// Pruned says that some earlier versions are gone.
	Pruned bool
}

type lanceOrder struct {
	Rows    []string `json:"rows"`
	Rewrite bool     `json:"rewrite"`
	Prune   bool     `json:"prune"`
}

func (v *lanceVisit) converse(ctx context.Context, messages *json.Decoder, orders *json.Encoder) error {
	if messages.Decode(&lanceMessage{}) != nil {
		return errNoLibrary
	}
	for {
		var message lanceMessage
		err := messages.Decode(&message)
		if err != nil {
			return errors.New("the library could not read or write a table; check that the program that made it can, " +
				"and that @lancedb/lancedb is as new as that program's")
		}
		table := filepath.Join(v.dir, message.Table+".lance")
		var order lanceOrder
		switch message.Step {
		case "row", "old":
			v.match(message)
			continue
		case "unindexed":
			v.unindexed = true
			continue
		case "busy":
			return errors.New("another program wrote to a table meanwhile, so that table is left as it was; stop the program and forget again")
		case "done":
			return v.verify(ctx)
		case "table":
			order, err = v.decide(ctx, table, message.Pruned)
		case "pruned":
			var left int
			left, err = v.phrase.countFiles(ctx, table)
			order.Prune = left > 0
		}
		if err == nil {
			err = orders.Encode(order)
		}
		if err != nil {
			return err
		}
	}
}

func (v *lanceVisit) match(row lanceMessage) {
	if !slices.ContainsFunc(row.Texts, func(text string) bool { return v.phrase.InData([]byte(text)) }) {
		return
	}
	texts := strings.Join(row.Texts, "\x00")
	if row.Step == "row" {
		v.rows = append(v.rows, row.Row)
	} else if !v.seen[texts] {
		v.old++
	}
	v.seen[texts] = true
}

func (v *lanceVisit) decide(ctx context.Context, table string, pruned bool) (order lanceOrder, err error) {
	order.Rows = v.rows
	count := len(v.rows) + v.old
	v.rows, v.old, v.seen = nil, 0, map[string]bool{}
	if count == 0 {
		if count, err = v.phrase.countFiles(ctx, table); err != nil {
			return order, err
		}
	}
	if hasFiles(table, "_refs", "tags") || hasFiles(table, "_refs", "branches") {
		v.reached += len(order.Rows)
		v.pinned += count
		order.Rewrite = v.erase && len(order.Rows) > 0
		return order, nil
	}
	v.reached += count
	// A row that was deleted in a version that is gone can be read by no query, and may be compressed.
	mayHide := pruned && hasFiles(table, "_deletions")
	order.Rewrite, order.Prune = v.erase && (count > 0 || mayHide), true
	return order, nil
}

func hasFiles(path ...string) bool {
	files, _ := os.ReadDir(filepath.Join(path...))
	return len(files) > 0
}

func (v *lanceVisit) verify(ctx context.Context) (err error) {
	if v.erase && v.pinned == 0 {
		v.stuck, err = v.phrase.countFiles(ctx, v.dir)
	}
	if err == nil && v.unindexed {
		err = errors.New("the rows are erased, but an index could not be built again; create it anew with the program that made it")
	}
	return err
}

func (v *lanceVisit) copies() []Copy {
	return slices.DeleteFunc([]Copy{
		{Place: lancePlace, Path: v.dir, Count: v.reached},
		{Place: "LanceDB's tagged versions", Path: v.dir, Count: v.pinned,
			Advice: "tags or branches keep a table's earlier versions; delete them and forget again"},
		{Place: "LanceDB's other files", Path: v.dir, Count: v.stuck,
			Advice: "the text is in files of this folder, though in no row; find them with `grep -rli`"},
	}, func(one Copy) bool { return one.Count == 0 })
}
