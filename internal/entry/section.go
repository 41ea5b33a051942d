package entry

import (
	"slices"
	"strings"
)

// divider, alone on a line, parts the sections of Hermes's memory files. It is read as a blank line, and so lies in a Gap.
const divider = "§"

func divides(gap string) bool { return strings.Contains(gap, divider) }

// InSections returns a copy of d to which entries are added as sections, even while it has no divider yet.
func (d Document) InSections() Document {
	d.inSections = true
	return d
}

// HasSections reports whether entries are added to d as sections.
func (d Document) HasSections() bool {
	return d.inSections || slices.ContainsFunc(d.Entries, func(e Entry) bool { return divides(e.Gap) })
}

// withSection puts entries between two runs of others, as a section of their own.
func (d Document) withSection(before, added, after []Entry) Document {
	gap, last := divider+d.lineEnding(), &added[len(added)-1]
	if len(before) > 0 {
		before[len(before)-1].Gap = gap
	}
	if last.Gap = gap; len(after) == 0 {
		last.endFile()
	}
	d.Entries = slices.Concat(before, added, after)
	return d
}

// endFile makes an entry the last one as Hermes writes it, with no line ending.
func (e *Entry) endFile() {
	e.Raw, e.Gap = strings.TrimRight(e.Raw, "\r\n"), ""
}
