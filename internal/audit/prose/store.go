package prose

import (
	"path"
	"slices"
	"strings"

	"cikada/internal/audit/prose/sense"
	"cikada/internal/audit/target"
)

// store returns the word for a file that others can change between runs: not the skill's own, and no configuration.
func (s spot) store() *sense.Word {
	var found *sense.Word
	for i := range s.Words {
		switch w := &s.Words[i]; {
		case w.IsLiteral && w.Has(sense.File) && s.page.references[path.Base(w.Text)], w.Has(sense.URL, sense.Parameter, sense.Secret):
		case w.Has(sense.Notes, sense.Memory) && (w.IsLiteral || found == nil):
			if found = w; w.IsLiteral {
				return w
			}
		case w.IsLiteral && w.Has(sense.File) && !w.Has(sense.Identity) && found == nil:
			found = w
		}
	}
	if found == nil && s.Has(sense.File) && s.Has(sense.It) && s.Has(sense.Startup) {
		return s.storeNamedBefore()
	}
	return found
}

// storeNamedBefore returns what "these files" stands for, which may be under the heading before.
func (s spot) storeNamedBefore() *sense.Word {
	for i := s.index - 1; i >= max(0, s.index-4) && s.Line-s.page.sentences[i].Line <= 3*maxLinesApart; i-- {
		if w := s.page.sentences[i].Find(sense.Notes); w != nil && w.IsLiteral && !s.page.references[path.Base(w.Text)] {
			return w
		}
	}
	return nil
}

// referencesOf returns the names of the documents that come with a skill. A file beside SKILL.md may be its state.
func referencesOf(t *target.Target) map[string]bool {
	names := map[string]bool{}
	for i, f := range t.Files {
		if f.Language == target.Markdown && (i == 0 || strings.Contains(f.Path, "/")) {
			names[path.Base(f.Path)] = true
		}
	}
	return names
}

// storesUpTo names the files that are read from s on, until the sentence that acts on them.
func (s spot) storesUpTo(act spot) string {
	var names []string
	for _, n := range s.page.sentences[s.index : act.index+1] {
		for _, w := range n.Words {
			if w.IsLiteral && w.Has(sense.File) && !slices.Contains(names, w.Text) {
				names = append(names, w.Text)
			}
		}
	}
	if len(names) == 0 {
		return named(s.store())
	}
	return listed(names)
}
