package filetool

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

const (
	beginMarker  = "*** Begin Patch"
	endMarker    = "*** End Patch"
	addMarker    = "*** Add File: "
	deleteMarker = "*** Delete File: "
	updateMarker = "*** Update File: "
	moveMarker   = "*** Move to: "
	endOfFile    = "*** End of File"
)

// section is the part of a patch that concerns one file.
type section struct {
	marker, path, moveTo string
	// lines are the whole section, or none if it was dropped.
	lines []string
	hunks []hunk
}

// parsePatch follows the host's grammar and refuses all else, so that both see each line in the same file.
func parsePatch(params map[string]any) (Call, error) {
	input, _ := params["input"].(string)
	sections, err := readSections(input)
	if err != nil {
		return Call{}, err
	}
	call := Call{Params: func() map[string]any {
		var patch strings.Builder
		for _, s := range sections {
			for _, text := range s.lines {
				if strings.HasSuffix(text, "\r") {
					text += "\r" // one is read as part of the patch's own line ending
				}
				patch.WriteString(text + "\n")
			}
		}
		if patch.Len() == 0 {
			return nil
		}
		params["input"] = beginMarker + "\n" + patch.String() + endMarker
		return params
	}}
	byPath := map[string]series{}
	for _, s := range sections {
		byPath[s.path] = append(byPath[s.path], s)
	}
	for _, s := range sections {
		switch same := byPath[s.path]; {
		case s.moveTo != "" && (len(same) > 1 || slices.ContainsFunc(byPath[s.moveTo], func(other *section) bool { return other.marker != deleteMarker })):
			return Call{}, errors.New("a file that is moved cannot also be changed in another section; use two patches")
		case s.moveTo != "":
			call.Edits = append(call.Edits, s.move()...)
		case s == same[0]:
			call.Edits = append(call.Edits, Edit{Path: s.path, Apply: same.apply, Replace: same.replace})
		}
	}
	return call, nil
}

func readSections(input string) (sections []*section, err error) {
	lines := strings.Split(strings.ReplaceAll(trim(input), "\r\n", "\n"), "\n")
	if len(lines) > 1 && slices.Contains([]string{`<<EOF`, `<<'EOF'`, `<<"EOF"`}, lines[0]) && strings.HasSuffix(lines[len(lines)-1], "EOF") {
		lines = lines[1 : len(lines)-1]
	}
	if len(lines) < 3 || trim(lines[0]) != beginMarker || trim(lines[len(lines)-1]) != endMarker {
		return nil, fmt.Errorf("apply_patch needs an input that adds, updates or deletes a file between %q and %q", beginMarker, endMarker)
	}
	changes := 0
	for lines = lines[1 : len(lines)-1]; len(lines) > 0; {
		s, err := readSection(lines)
		if err != nil {
			return nil, err
		}
		if changes += max(len(s.hunks), 1); changes > maxChanges {
			return nil, errTooMany
		}
		sections, lines = append(sections, s), lines[len(s.lines):]
	}
	return sections, nil
}

func readSection(lines []string) (s *section, err error) {
	for _, marker := range []string{addMarker, deleteMarker, updateMarker} {
		if path, found := strings.CutPrefix(trim(lines[0]), marker); found {
			s = &section{marker: marker, path: path}
		}
	}
	rest := lines[1:]
	switch {
	case s == nil:
		return nil, fmt.Errorf("each part of a patch starts with %q, %q or %q, and each line of a new file with +", addMarker, updateMarker, deleteMarker)
	case s.marker == addMarker:
		for len(rest) > 0 && strings.HasPrefix(rest[0], "+") {
			rest = rest[1:]
		}
	case s.marker == updateMarker:
		if len(rest) > 0 && strings.HasPrefix(trim(rest[0]), moveMarker) {
			if to := trim(rest[0])[len(moveMarker):]; to != s.path {
				s.moveTo = to
			}
			rest = rest[1:]
		}
		s.hunks, rest, err = readHunks(rest)
	}
	s.lines = lines[:len(lines)-len(rest)]
	return s, err
}

// move is a removal and a new file. Half of one cannot be rewritten.
func (s *section) move() []Edit {
	var moved []byte
	failure := ErrNoMatch // until the source has been read
	refuse := func(_, _ []byte) error {
		return errors.New("a move cannot be held in part; write the new file, then delete the old")
	}
	return []Edit{
		{Path: s.path, Replace: refuse, Apply: func(old []byte) ([]byte, error) {
			moved, failure = update(old, s.hunks)
			return nil, failure
		}},
		{Path: s.moveTo, Replace: refuse, Apply: func([]byte) ([]byte, error) { return moved, failure }},
	}
}

// series is the sections of one file. Each works on what the one before left.
type series []*section

func (sections series) apply(content []byte) (_ []byte, err error) {
	for _, s := range sections {
		switch {
		case s.marker == deleteMarker:
			content = nil
		case s.marker == updateMarker:
			if content, err = update(content, s.hunks); err != nil {
				return nil, err
			}
		case content != nil:
			return nil, errors.New("it adds a file that exists; update the file instead")
		default:
			content = []byte{}
			for _, added := range s.lines[1:] {
				content = append(content, added[1:]+"\n"...)
			}
		}
	}
	return content, nil
}

func (sections series) replace(old, content []byte) error {
	for _, s := range sections {
		s.lines = nil
	}
	switch first := sections[0]; {
	case string(old) == string(content):
	case content == nil:
		first.lines = []string{deleteMarker + first.path}
	case old == nil:
		first.lines = []string{addMarker + first.path}
		for text := range strings.Lines(string(content)) {
			first.lines = append(first.lines, "+"+strings.TrimSuffix(text, "\n"))
		}
	default:
		first.lines = append([]string{updateMarker + first.path, "@@"}, hunkBetween(old, content)...)
	}
	return nil
}
