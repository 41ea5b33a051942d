package audit

import (
	"slices"
	"strings"

	"cikada/internal/audit/finding"
	"cikada/internal/audit/target"
)

// markEvery keeps the index of a file of empty lines small.
const markEvery = 64

// lineReader indexes a file's lines only when a finding needs one.
type lineReader struct {
	target *target.Target
	// marks has, for each file, the text from every markEvery-th line on.
	marks map[string][]string
}

func (r *lineReader) complete(place *finding.Place) {
	const longestExcerpt = 300
	place.Line = max(place.Line, 1)
	if place.Excerpt == "" {
		place.Excerpt = r.line(place.File, place.Line-1)
	}
	place.Excerpt = masked(strings.TrimSpace(place.Excerpt), longestExcerpt)
}

func (r *lineReader) line(name string, index int) string {
	marks := r.marksOf(name)
	if index/markEvery >= len(marks) {
		return ""
	}
	line, rest := "", marks[index/markEvery]
	for range index%markEvery + 1 {
		line, rest, _ = strings.Cut(rest, "\n")
	}
	return line
}

func (r *lineReader) marksOf(name string) []string {
	marks, known := r.marks[name]
	if known {
		return marks
	}
	if i := slices.IndexFunc(r.target.Files, func(file *target.File) bool { return file.Path == name }); i >= 0 {
		for n, rest := 0, r.target.Files[i].Text; rest != ""; n++ {
			if n%markEvery == 0 {
				marks = append(marks, rest)
			}
			_, rest, _ = strings.Cut(rest, "\n")
		}
	}
	r.marks[name] = marks
	return marks
}
