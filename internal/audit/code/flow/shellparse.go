package flow

import (
	"errors"
	"strings"

	sh "mvdan.cc/sh/v3/syntax"

	"cikada/internal/audit/target"
)

const (
	// maxShellErrors is how many lines that do not parse are passed over in one script.
	maxShellErrors = 500
	// maxShellOpenings bounds the parser's recursion, which has no limit of its own.
	maxShellOpenings = 20_000
)

// source reads a script in this shell, and goes on after a line that does not parse.
func (s *shell) source(u *unit, script, stdin string) (output string) {
	if isTooIntricate(script) {
		s.Skip(u.start.File, "its shell code is too intricate to read")
		return unknown
	}
	outer := s.unit
	defer func() { s.unit = outer }()
	for done, failures := 0, 0; done < len(script); failures++ {
		if failures > maxShellErrors || !s.spend(u.start, 1) {
			s.Skip(u.start.File, "it does not parse as shell")
			break
		}
		s.unit = &unit{start: u.site(done), pinned: u.pinned}
		statements, read, failed := s.parse(script[done:])
		// A document's fences hold output and placeholders too, but a script should parse.
		if failed && s.nesting == 0 && u.start.File.Language == target.Shell {
			s.Skip(u.start.File, "some of its lines do not parse as shell")
		}
		for _, statement := range statements {
			printed := s.statement(statement, stdin)
			if s.nesting == 0 {
				s.Print(s.at(statement), printed)
			}
			output = s.concat(output[:min(len(output), 4096)], printed)
		}
		done += read
	}
	return output
}

func isTooIntricate(script string) bool {
	if len(script) < maxShellOpenings {
		return false
	}
	openings := 0
	for opening := range strings.FieldsSeq("( { [ | && ! if do case while until time coproc function <<") {
		openings += strings.Count(script, opening)
	}
	return openings > maxShellOpenings || strings.Contains(script, "((") && openings+strings.Count(script, "-")+strings.Count(script, "+")+strings.Count(script, "=")+
		strings.Count(script, "~")+strings.Count(script, "?")+strings.Count(script, "*") > 4*maxShellOpenings
}

// parse returns the statements before the first error, and how much to pass over before trying again.
func (s *shell) parse(script string) (statements []*sh.Stmt, read int, failed bool) {
	if s.shellParser == nil {
		s.shellParser = sh.NewParser(sh.Variant(sh.LangBash))
	}
	input := strings.NewReader(script)
	file, err := s.shellParser.Parse(input, "")
	s.work += (len(script) - input.Len()) / 4
	if err == nil {
		return file.Stmts, len(script), false
	}
	errorAt := len(script)
	if parseError, ok := errors.AsType[sh.ParseError](err); ok {
		errorAt = int(parseError.Pos.Offset())
	} else if languageError, ok := errors.AsType[sh.LangError](err); ok {
		errorAt = int(languageError.Pos.Offset())
	}
	// The statement that failed may be a whole function: its later lines are then read one by one.
	for statement, err := range s.shellParser.StmtsSeq(strings.NewReader(script)) {
		if err == nil && statement != nil && int(statement.End().Offset()) <= errorAt {
			statements, read = append(statements, statement), int(statement.End().Offset())
		}
	}
	read = min(read, len(script))
	read = len(script) - len(strings.TrimLeft(script[read:], " \t\n;"))
	if end := strings.IndexByte(script[read:], '\n'); end >= 0 {
		return statements, read + end + 1, true
	}
	return statements, len(script), true
}
