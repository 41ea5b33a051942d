package filetool

import (
	"errors"
	"slices"
	"strings"
	"unicode"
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
	marker, path string
	body         []string
	dropped      bool
}

// parsePatch reads to the very end, past an end marker, so that it misses no file that the host could find.
func parsePatch(params map[string]any) (Call, error) {
	input, _ := params["input"].(string)
	var sections []*section
	for line := range strings.SplitSeq(strings.ReplaceAll(input, "\r\n", "\n"), "\n") {
		if strings.TrimSpace(line) == endMarker {
			continue
		}
		if next := startSection(line); next != nil {
			sections = append(sections, next)
		} else if len(sections) > 0 {
			last := sections[len(sections)-1]
			last.body = append(last.body, line)
		}
	}
	if len(sections) == 0 {
		return Call{}, errors.New("apply_patch needs an input that adds, updates or deletes a file")
	}
	call := Call{Params: func() map[string]any {
		lines := []string{beginMarker}
		for _, s := range sections {
			if !s.dropped {
				lines = append(append(lines, s.marker+s.path), s.body...)
			}
		}
		if len(lines) == 1 {
			return nil
		}
		params["input"] = strings.Join(append(lines, endMarker), "\n")
		return params
	}}
	for _, s := range sections {
		call.Edits = append(call.Edits, s.edits()...)
	}
	return call, nil
}

// startSection takes an indented marker for one too, as the host may.
func startSection(line string) *section {
	for _, marker := range []string{addMarker, deleteMarker, updateMarker} {
		if path, ok := strings.CutPrefix(strings.TrimFunc(line, isBlank), marker); ok {
			return &section{marker: marker, path: path}
		}
	}
	return nil
}

func isBlank(r rune) bool { return unicode.IsSpace(r) || r == '\uFEFF' }

func (s *section) edits() []Edit {
	edit := Edit{Path: s.path, Apply: s.apply, Replace: s.replace}
	if len(s.body) == 0 || !strings.HasPrefix(strings.TrimFunc(s.body[0], isBlank), moveMarker) {
		return []Edit{edit}
	}
	// A move is a removal and a new file. Half of one cannot be rewritten.
	var moved []byte
	refuse := func(_, _ []byte) error {
		return errors.New("a move cannot be held in part; write the new file, then delete the old")
	}
	source := Edit{Path: s.path, Replace: refuse, Apply: func(old []byte) (_ []byte, err error) {
		moved, err = update(old, s.body[1:])
		return nil, err
	}}
	target := Edit{Path: strings.TrimPrefix(strings.TrimFunc(s.body[0], isBlank), moveMarker), Replace: refuse,
		Apply: func([]byte) ([]byte, error) { return moved, nil }}
	return []Edit{source, target}
}

func (s *section) apply(old []byte) ([]byte, error) {
	switch s.marker {
	case deleteMarker:
		return nil, nil
	case updateMarker:
		return update(old, s.body)
	}
	content := []byte{}
	for _, line := range s.body {
		if added, ok := strings.CutPrefix(line, "+"); ok {
			content = append(content, added+"\n"...)
		}
	}
	return content, nil
}

func (s *section) replace(old, content []byte) error {
	s.dropped = string(old) == string(content)
	s.body = nil
	if s.marker == updateMarker {
		s.body = append([]string{"@@"}, prefixed("-", old)...)
	}
	s.body = append(s.body, prefixed("+", content)...)
	return nil
}

func linesOf(content []byte) []string {
	if len(content) == 0 {
		return nil
	}
	text := strings.TrimPrefix(strings.ReplaceAll(string(content), "\r\n", "\n"), byteOrderMark)
	return strings.Split(strings.TrimSuffix(text, "\n"), "\n")
}

func prefixed(sign string, content []byte) []string {
	lines := linesOf(content)
	for i := range lines {
		lines[i] = sign + lines[i]
	}
	return lines
}

type hunk struct {
	context  string
	old, new []string
	atEnd    bool
}

func hunksOf(body []string) []*hunk {
	for len(body) > 0 && body[len(body)-1] == "" {
		body = body[:len(body)-1]
	}
	current := &hunk{}
	hunks := []*hunk{current}
	for _, line := range body {
		switch {
		case strings.HasPrefix(line, "@@"):
			current = &hunk{context: strings.TrimSpace(line[2:])}
			hunks = append(hunks, current)
		case line == endOfFile:
			current.atEnd = true
		case strings.HasPrefix(line, "+"):
			current.new = append(current.new, line[1:])
		case strings.HasPrefix(line, "-"):
			current.old = append(current.old, line[1:])
		default:
			line = strings.TrimPrefix(line, " ")
			current.old, current.new = append(current.old, line), append(current.new, line)
		}
	}
	return hunks
}

func update(old []byte, body []string) ([]byte, error) {
	lines, from := linesOf(old), 0
	for _, h := range hunksOf(body) {
		if h.context != "" {
			if from = find(lines, []string{h.context}, from) + 1; from == 0 {
				return nil, ErrNoMatch
			}
		}
		at := from
		switch {
		case len(h.old) == 0 && len(h.new) == 0:
			continue
		case h.atEnd || len(h.old) == 0 && h.context == "":
			at = max(len(lines)-len(h.old), 0)
		}
		if at = find(lines, h.old, at); at < 0 || old == nil {
			return nil, ErrNoMatch
		}
		lines, from = slices.Replace(lines, at, at+len(h.old), h.new...), at+len(h.new)
	}
	if len(lines) == 0 {
		return []byte{}, nil
	}
	text := strings.Join(lines, "\n") + "\n"
	if strings.Contains(string(old), "\r\n") {
		text = toCRLF(text)
	}
	return []byte(text), nil
}

func find(lines, wanted []string, from int) int {
	for at := from; at+len(wanted) <= len(lines); at++ {
		if slices.EqualFunc(lines[at:at+len(wanted)], wanted, func(a, b string) bool { return strings.TrimSpace(a) == strings.TrimSpace(b) }) {
			return at
		}
	}
	return -1
}
