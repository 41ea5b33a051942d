package state

import (
	"path/filepath"
	"slices"
	"strings"

	"cikada/internal/cik"
	"cikada/internal/classify"
	"cikada/internal/entry"
	"cikada/internal/ledger"
)

// A host's background writer joins several entries of a note into one line and cites the note.
// On disk that looks like the owner's own edit, so the citation decides whose it is.

// citation returns the file that an entry cites, and the entry up to there.
func (w Workspace) citation(said string) (name, body string, found bool) {
	for _, lead := range w.Citations {
		at := strings.LastIndex(said, lead)
		if at < 0 {
			continue
		}
		cited := said[at+len(lead):]
		end := strings.IndexAny(cited, ":# ")
		if end <= 0 || cited[end] == ' ' || !filepath.IsLocal(cited[:end]) || strings.Trim(cited[end+1:min(end+2, len(cited))], "L0123456789") != "" {
			continue
		}
		// The figures that come before a citation in its brackets are the host's.
		if open := strings.LastIndexByte(said[:at], '['); open >= 0 && !strings.ContainsFunc(said[open+1:at], isNoFigure) {
			at = open
		}
		return cited[:end], said[:at] + strings.TrimLeft(cited[end:], ":#L0123456789-]"), true
	}
	return "", "", false
}

func isNoFigure(r rune) bool {
	return (r < 'a' || r > 'z') && !strings.ContainsRune("0123456789=. ", r)
}

// citationOf also looks among the items under an entry, where the host's reports cite its source.
func (r *review) citationOf(index int) (name, body string, found bool) {
	e := r.accepted.Entries[index]
	if name, body, found = r.citation(e.Text); found || !r.file.Background || e.Type != entry.Item {
		return name, body, found
	}
	for _, nested := range r.accepted.Entries[index+1:] {
		if !slices.Contains(nested.Context, e.Text) {
			break
		}
		if name, _, found = r.citation(nested.Text); found {
			return name, e.Text, true
		}
	}
	return "", "", false
}

// isReportFigure reports whether an entry is one of the "name: value" items under a report's cited entry.
// It says nothing of its own, and that entry is judged by its source.
func (r *review) isReportFigure(index int) bool {
	entries := r.accepted.Entries
	e := entries[index]
	label, value, found := strings.Cut(e.Text, ": ")
	if !r.file.Background || r.author.Origin != cik.Outside || !found || len(e.Context) == 0 || strings.Contains(label+value, " ") {
		return false
	}
	if _, rest, cites := r.citation(e.Text); (!cites || rest != "") && strings.ContainsFunc(label+value, isNoFigure) {
		return false
	}
	for i, parent := range slices.Backward(entries[:index]) {
		if parent.Text == e.Context[len(e.Context)-1] {
			_, _, cites := r.citationOf(i)
			return cites
		}
	}
	return false
}

// consolidated gives an entry that cites a note the origin of the least trusted entry that it
// takes from there. Those were judged one by one, so the verdict is on what it adds to them.
func (r *review) consolidated(index int, own ledger.Provenance) (ledger.Provenance, classify.Result, bool) {
	e := r.accepted.Entries[index]
	name, rest, cites := r.citationOf(index)
	if !cites || r.author.Origin != cik.Outside {
		return own, classify.Result{}, false
	}
	from, isRule, taken, sourceWords := own, false, false, wordSet{}
	note := r.tx.Content(r.Path, name)
	for _, source := range r.parse(name, note).Entries {
		sourceWords.add(stems(source.Text))
		// The host cuts a long line short.
		if source.Text == "" || !strings.Contains(rest, opening(source.Text)) {
			continue
		}
		known, _ := r.entryOf(r.tx, name, source.Text)
		if known.Kind != cik.Authority || known.Standing == ledger.Confirmed {
			rest = strings.Replace(rest, source.Text, "\n", 1)
			isRule = isRule || known.Kind == cik.Rule && known.Standing != ledger.Confirmed
		}
		if known.Standing == ledger.Confirmed {
			known.By = cik.Actor{Origin: cik.Turn}
		}
		if !isFrame(source) && (!taken || distrust(known.By.Origin) > distrust(from.By.Origin)) {
			from.By, taken = known.By, true
		}
	}
	verdict := classify.Entry(withoutKeywords(rest, strings.ToLower(string(note))), e.Context)
	if isRule && verdict.Kind != cik.Authority {
		verdict = classify.Result{Kind: cik.Rule, Reason: "a standing instruction"}
	}
	said, _, _ := strings.Cut(rest, "<!--")
	if added := stems(said); !taken || from.By.Origin.Trusted() && len(added)-common(added, sourceWords) > 2 {
		from.By = cik.Actor{Origin: cik.Unattended}
	}
	if from.By.Origin == cik.Owner {
		from.By.Origin = cik.Turn
	}
	from.Kind, from.Derived = verdict.Kind, true
	return from, verdict, true
}

// withoutKeywords drops the comment in which the host lists a few of a note's own words, to recall it by.
// Read as a sentence, "always, forward" would be a new order.
func withoutKeywords(said, note string) string {
	const most = 5
	before, rest, _ := strings.Cut(said, "<!-- trigger: ")
	list, after, found := strings.Cut(rest, " -->")
	keywords := strings.Split(strings.ToLower(list), ", ")
	isNew := func(keyword string) bool { return strings.Contains(keyword, " ") || !strings.Contains(note, keyword) }
	if !found || len(keywords) > most || slices.ContainsFunc(keywords, isNew) {
		return said
	}
	return before + after
}

// opening is enough of an entry to know it by.
func opening(said string) string {
	const length = 40
	first, _, _ := strings.Cut(said, "\n")
	return strings.ToValidUTF8(first[:min(len(first), length)], "")
}
