package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// streams is where a statement's input comes from and its output goes.
type streams struct {
	stdin string
	files []Redirect
	// stdout is the index in files of the one that takes the output, or -1.
	stdout int
}

func (w *walker) redirect(redirs []*syntax.Redirect, stdin string) streams {
	s := streams{stdin: stdin, stdout: -1}
	for _, redir := range redirs {
		descriptor := ""
		if redir.N != nil {
			descriptor = redir.N.Value
		}
		input := ""
		switch redir.Op {
		case syntax.Hdoc, syntax.DashHdoc:
			input = w.hereDocument(redir)
		case syntax.WordHdoc:
			input = w.literal(redir.Word) + "\n"
		case syntax.DplIn:
			input = blur(w.literal(redir.Word))
		case syntax.RdrIn, syntax.RdrInOut:
			path := w.redirectPath(redir.Word)
			s.files = append(s.files, Redirect{Path: path, Write: redir.Op == syntax.RdrInOut, Text: Unknown})
			input = contentOfFile(path)
		default:
			path := w.redirectPath(redir.Word)
			if redir.Op == syntax.DplOut && strings.Trim(redir.Word.Lit(), "0123456789-") == "" && redir.Word.Lit() != "" {
				continue
			}
			if descriptor == "" || descriptor == "1" {
				s.stdout = len(s.files)
			}
			appends := redir.Op == syntax.AppOut || redir.Op == syntax.AppAll
			s.files = append(s.files, Redirect{Path: path, Write: true, Append: appends, Text: Unknown})
			continue
		}
		if descriptor == "" || descriptor == "0" {
			s.stdin = input
		}
	}
	return s
}

// deliver hands out to the file that takes it, and returns what is left for a pipe.
func (s streams) deliver(out string) string {
	if s.stdout < 0 {
		return out
	}
	s.files[s.stdout].Text = out
	return ""
}

func (w *walker) redirectPath(word *syntax.Word) string {
	fields := w.fields([]*syntax.Word{word})
	if len(fields) != 1 {
		return Unknown
	}
	return join(w.scope.dir, fields[0])
}

func contentOfFile(path string) string {
	switch {
	case path == "/dev/null":
		return ""
	case !Known(path):
		return blur(path)
	}
	return ContentOf(path)
}

func (w *walker) hereDocument(redir *syntax.Redirect) string {
	if redir.Hdoc == nil {
		return ""
	}
	var text string
	if delimiter := redir.Word.Lit(); delimiter == "" || strings.Contains(delimiter, `\`) {
		text = redir.Hdoc.Lit() // a quoted delimiter turns expansion off
	} else {
		text = w.document(redir.Hdoc)
	}
	if redir.Op != syntax.DashHdoc {
		return text
	}
	var out strings.Builder
	for line := range strings.Lines(text) {
		out.WriteString(strings.TrimLeft(line, "\t"))
	}
	return out.String()
}
