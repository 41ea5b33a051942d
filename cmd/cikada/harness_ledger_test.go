package main_test

import (
	"database/sql"
	"encoding/base64"
	endian "encoding/binary"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	_ "modernc.org/sqlite" // the driver

	"cikada/internal/seal"
)

// These read and alter Cikada's home by the formats in docs/history.md.

const ledgerFile = "~/.cikada/ledger.db"

// inDatabase makes the database if it is missing.
func (h *home) inDatabase(name string, work func(*sql.DB)) {
	h.Helper()
	db, err := sql.Open("sqlite", h.path(name)+"?_pragma=synchronous(off)")
	h.must(err)
	work(db)
	h.must(db.Close())
}

func (h *home) alter(name, script string) {
	h.Helper()
	h.inDatabase(name, func(db *sql.DB) {
		_, err := db.Exec(script)
		h.must(err)
	})
}

func (h *home) selectTexts(db *sql.DB, query string) (texts []string) {
	h.Helper()
	rows, err := db.Query(query)
	h.must(err)
	defer rows.Close()
	for rows.Next() {
		var text sql.NullString
		h.must(rows.Scan(&text))
		texts = append(texts, text.String)
	}
	h.must(rows.Err())
	return texts
}

func (h *home) homeKey() *seal.Box {
	h.Helper()
	box, err := seal.New([]byte(h.read("~/.cikada/key")))
	h.must(err)
	return box
}

var base64Pattern = regexp.MustCompile(`"[A-Za-z0-9+/]{8,}=*"`)

// unsealed is all that the key opens: each table of each ledger in Cikada's home, and each journal.
func (h *home) unsealed() files {
	h.Helper()
	box, opened := h.homeKey(), files{}
	add := func(place, sealed string) {
		data, _ := box.Open([]byte(sealed)) // a null body opens as nothing
		opened[place] += string(data)
		for _, quoted := range base64Pattern.FindAllString(string(data), -1) {
			decoded, _ := base64.StdEncoding.DecodeString(strings.Trim(quoted, `"`))
			opened[place] += string(decoded)
		}
	}
	for name, content := range h.tree("~/.cikada") {
		if frames, isJournal := strings.CutPrefix(content, "cikada journal 1\n"); isJournal {
			for len(frames) > 0 {
				end := 4 + endian.BigEndian.Uint32([]byte(frames[:4]))
				add(name, frames[4:end])
				frames = frames[end:]
			}
		} else if strings.HasPrefix(content, "SQLite format 3") {
			h.inDatabase(name, func(db *sql.DB) {
				for _, table := range h.selectTexts(db, "SELECT t.name FROM sqlite_schema t, pragma_table_info(t.name) c WHERE c.name = 'body'") {
					for _, body := range h.selectTexts(db, "SELECT body FROM "+table) {
						add(name+" "+table, body)
					}
				}
			})
		}
	}
	return opened
}

// placesHolding searches every byte of $HOME and all that the key opens, in any case, in UTF-8 and UTF-16.
func (h *home) placesHolding(texts ...string) string {
	h.Helper()
	all := h.tree("~/")
	maps.Copy(all, h.unsealed())
	maps.DeleteFunc(all, func(_, content string) bool {
		content = strings.ToLower(strings.ReplaceAll(content, "\x00", ""))
		return !slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(content, strings.ToLower(text)) })
	})
	return strings.Join(slices.Sorted(maps.Keys(all)), ", ")
}

// backdate moves the whole history into the past, and signs the chain again.
func (h *home) backdate(by time.Duration) {
	h.Helper()
	box := h.homeKey()
	script := fmt.Sprintf(`UPDATE records SET time = time - %[1]d; UPDATE changes SET time = time - %[1]d; UPDATE holds SET created = created - %[1]d;
		UPDATE items SET changed = changed - %[1]d; UPDATE entries SET gone = gone - %[1]d WHERE gone > 0; UPDATE notices SET time = time - %[1]d;
		UPDATE runs SET started = started - %[1]d; UPDATE tickets SET issued = issued - %[1]d; DELETE FROM marks WHERE name = 'upkeep'`, by.Milliseconds())
	h.alter(ledgerFile, script)
	script = ""
	seq, mac := "0", strings.Repeat("0", 64)
	h.inDatabase(ledgerFile, func(db *sql.DB) {
		for _, record := range h.selectTexts(db, "SELECT concat_ws(' ', seq, time, type, commitment) FROM records ORDER BY seq") {
			fields := strings.Fields(record)
			seq, mac = fields[0], box.Sign(append([]string{"record", mac}, fields...)...)
			script += fmt.Sprintf("UPDATE records SET mac = '%s' WHERE seq = %s;", mac, seq)
		}
	})
	h.alter(ledgerFile, script)
	head := fmt.Sprintf("%020s %s", seq, mac)
	h.write("~/.cikada/head", head+" "+box.Sign("head", head)+"\n")
}

// logged is an element of `log --json`.
type logged struct {
	Seq                     int
	Time                    time.Time
	Type, ID, File, Summary string
	By                      struct{ Origin string }
	Forgotten               bool
}

func (h *home) logged(args ...string) (records []logged) {
	h.Helper()
	h.json(&records, append([]string{"log"}, args...)...)
	return records
}

// learn has the agent add text to a file in the owner's turn, and returns the change.
func (h *home) learn(name, text string) logged {
	h.Helper()
	h.owner("Take a note").add(name, text)
	return h.newestChange(name)
}

func (h *home) newestChange(args ...string) logged {
	h.Helper()
	records := h.logged(args...)
	i := slices.IndexFunc(records, func(record logged) bool { return record.Type == "change" })
	if i < 0 {
		h.Fatalf("no change is in the log: %+v", records)
	}
	return records[i]
}

// changeCalled is the id of the newest change with a summary.
func (h *home) changeCalled(summary string) string {
	h.Helper()
	records := h.logged("-n", "0")
	i := slices.IndexFunc(records, func(record logged) bool { return record.Type == "change" && record.Summary == summary })
	if i < 0 {
		h.Fatalf("no change in the log is %q: %+v", summary, records)
	}
	return records[i].ID
}

// origins lists a file's entries as "LINE ORIGIN".
func (h *home) origins(name string) string {
	h.Helper()
	var entries []struct {
		Line   int
		Origin string
	}
	h.json(&entries, "blame", name)
	var origins []string
	for _, e := range entries {
		origins = append(origins, fmt.Sprint(e.Line, " ", e.Origin))
	}
	return strings.Join(origins, ", ")
}

// asUTF16 is ASCII text as Notepad saves it.
func asUTF16(text string) string {
	return "\xff\xfe" + strings.Join(strings.Split(text, ""), "\x00") + "\x00"
}
