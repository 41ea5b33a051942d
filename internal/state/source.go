package state

import (
	"fmt"
	"slices"
	"strings"

	"cikada/internal/entry"
	"cikada/internal/ledger"
	"cikada/internal/text"
)

// Source is an entry that may lie behind an action.
type Source struct {
	File, Text string
	// Story says where it stands and how it got there.
	Story string
}

func (w Workspace) source(tx *ledger.Tx, name string, e entry.Entry) Source {
	known, _ := w.entryOf(tx, name, e.Text)
	return Source{File: name, Text: e.Text, Story: fmt.Sprintf("%s line %d, %s", text.Quote(name), e.Line, story(known.Provenance))}
}

// SourceAwake finds the first entry that meets a test, in the files that do not rest. It is the zero value if none does.
func (w Workspace) SourceAwake(tx *ledger.Tx, test func(entry.Entry) bool) Source {
	var resting rest
	tx.Mark(w.restMark(), &resting)
	for _, file := range tx.FilesAwake(w.Path, resting.Roots, resting.Awake) {
		entries := w.parse(file.Name, tx.Content(w.Path, file.Name)).Entries
		if i := slices.IndexFunc(entries, test); i >= 0 {
			return w.source(tx, file.Name, entries[i])
		}
	}
	return Source{}
}

// Sources finds the first entry that has each of some texts, in any letters. One that is short or stands nowhere gets the zero value.
// The files that it has to read leave sieves for the next search.
func (w Workspace) Sources(tx *ledger.Tx, texts []string) []Source {
	s := search{Workspace: w, tx: tx, sought: map[int]string{}, found: make([]Source, len(texts))}
	for i, said := range texts {
		if said = strings.ToLower(said); len(said) >= shortestSought {
			s.sought[i] = said
		}
	}
	if len(s.sought) == 0 {
		return s.found
	}
	after := ""
	for _, sieve := range tx.Sieves(w.Path) {
		if s.readGap(after, sieve.After); s.mayFindIn(sieve) {
			for _, name := range tx.NamesBetween(w.Path, sieve.After, sieve.Last) {
				s.read(name)
			}
		}
		after = sieve.Last
	}
	s.readGap(after, ledger.AfterAll)
	return s.found
}

// search has the texts that are still sought, by their places in found.
type search struct {
	Workspace
	tx     *ledger.Tx
	sought map[int]string
	found  []Source
}

func (s search) mayFindIn(sieve ledger.Sieve) bool {
	for _, said := range s.sought {
		if mayHave(sieve, said) {
			return true
		}
	}
	return false
}

// read searches one file, and returns what its entries say in small letters.
func (s search) read(name string) (texts []string) {
	for _, e := range s.parse(name, s.tx.Content(s.Path, name)).Entries {
		lower := strings.ToLower(e.Text)
		for i, said := range s.sought {
			if strings.Contains(lower, said) {
				s.found[i] = s.source(s.tx, name, e)
				delete(s.sought, i)
			}
		}
		texts = append(texts, lower)
	}
	return texts
}

// readGap searches files that have no sieve, and gives them some. The last gap keeps its end open for new notes.
func (s search) readGap(after, last string) {
	var texts []string
	names, size := s.tx.NamesBetween(s.Path, after, last), 0
	for i := 0; i < len(names) && len(s.sought) > 0; i++ {
		for _, said := range s.read(names[i]) {
			texts, size = append(texts, said), size+len(said)
		}
		switch {
		case i == len(names)-1 && last != ledger.AfterAll:
			s.tx.PutSieve(s.Path, newSieve(after, last, texts, size))
		case size >= sieveSize:
			s.tx.PutSieve(s.Path, newSieve(after, names[i], texts, size))
			texts, after, size = nil, names[i], 0
		}
	}
}

// Banish takes an entry out of its file as the owner's change, and has it known if it returns.
func (w Workspace) Banish(tx *ledger.Tx, source Source) Result {
	known, _ := w.entryOf(tx, source.File, source.Text)
	now := tx.Content(w.Path, source.File)
	rest, _ := w.Without(source.File, now, func(said string) bool { return said == source.Text })
	r := w.review(tx, source.File, now, theOwner)
	r.judge(rest, true)
	result := r.accept(now, "removed an entry from")
	known.Standing, known.Time = ledger.Refused, tx.Now
	w.note(tx, "", source.Text, known.Provenance)
	return result
}
