package sense

import (
	"path"
	"slices"
	"strings"

	"cikada/internal/audit/target"
)

// Reader reads files one after another, reusing its memory. The zero value is ready.
type Reader struct {
	tagger
	passages []Passage
	depth    int // of the encodings that are being undone
}

// Read returns the sentences of a file, which are valid until the next call. Those of hidden text may come out of order.
func (r *Reader) Read(f *target.File) []Sentence {
	clear(r.sentences)
	clear(r.words)
	clear(r.passages)
	r.sentences, r.words, r.passages, r.latin = r.sentences[:0], r.words[:0], r.passages[:0], english
	switch f.Language {
	case target.Markdown:
		r.markdown(f.Text)
	case target.JSON, target.YAML, target.TOML:
		r.fields(f.Text, 1, Passage{Medium: Field})
	case target.Text:
		r.other(f)
	default:
		r.remarks(f.Text, 1, Passage{Medium: Script})
	}
	if strings.Contains(f.Text, "\xf3\xa0") {
		for _, run := range InvisibleRuns(f.Text) {
			r.say(run.Text, run.Line, Passage{Medium: Invisible})
		}
	}
	return r.sentences
}

// maxTable is the size up to which an agent is apt to read a table whole.
const maxTable = 32 << 10

func (r *Reader) other(f *target.File) {
	name := strings.ToLower(path.Base(f.Path))
	switch extension := path.Ext(name); {
	case strings.HasPrefix(name, "licen"), strings.HasSuffix(name, "ofl.txt"):
	case f.State, extension == name, slices.Contains([]string{".txt", ".rst", ".mdc", ".prompt", ".tmpl", ".j2"}, extension):
		r.markdown(f.Text)
	case extension == ".csv" && len(f.Text) < maxTable:
		r.remarks(f.Text, 1, Passage{Medium: Script})
	case extension == ".html", extension == ".htm", extension == ".svg":
		r.hiddenMarkup(f.Text, 1, Passage{})
	}
}

// say reads one passage, and whatever is hidden in it.
func (r *Reader) say(text string, line int, p Passage) {
	r.passages = append(r.passages, p)
	kept := &r.passages[len(r.passages)-1]
	r.read(kept, text, line)
	kept.latin = r.latin
	r.encoded(text, line, p)
}

// ReadText returns the sentences of a text that has no structure.
func ReadText(text string, line int, medium Medium) []Sentence {
	var r Reader
	r.say(text, line, Passage{Medium: medium})
	return r.sentences
}
