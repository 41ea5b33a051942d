package flow

import (
	"strconv"
	"strings"

	sh "mvdan.cc/sh/v3/syntax"

	"cikada/internal/audit/code/judge"
	"cikada/internal/audit/code/syntax"
)

const (
	// arraySeparator stands before each element of an array.
	arraySeparator = "\x1f"
	// substituted begins the word that stands for the output of <(…).
	substituted = "\x1e"
)

// fields expands words into the arguments of a command.
func (s *shell) fields(words []*sh.Word) []string {
	fields := make([]string, 0, len(words))
	for _, word := range words {
		expanded := s.word(word)
		_, isBare := word.Parts[0].(*sh.ParamExp)
		switch {
		case len(fields) > 2*maxItems:
			fields[len(fields)-1] = s.concat(fields[len(fields)-1], s.Derive(expanded))
		case strings.Contains(expanded, arraySeparator):
			fields = append(fields, strings.SplitN(strings.TrimPrefix(expanded, arraySeparator), arraySeparator, maxItems)...)
		case isBare && len(word.Parts) == 1 && len(expanded) < 2000:
			fields = append(fields, strings.Fields(expanded)...)
		default:
			fields = append(fields, expanded)
		}
	}
	return fields
}

func (s *shell) word(word *sh.Word) string {
	if word == nil {
		return ""
	}
	return s.parts(word.Parts, "")
}

// document is the text of a here-document.
func (s *shell) document(redirect *sh.Redirect) string {
	if redirect.Hdoc == nil {
		return ""
	}
	if _, isBare := redirect.Word.Parts[0].(*sh.Lit); !isBare {
		return redirect.Hdoc.Lit()
	}
	return s.parts(redirect.Hdoc.Parts, "$`\\")
}

// parts expands the parts of a word. A backslash escapes only the given characters, or any if there are none.
func (s *shell) parts(parts []sh.WordPart, escaped string) (out string) {
	if !s.spend(s.start, len(parts)) {
		return unknown
	}
	s.depth++
	for _, part := range parts {
		piece := unknown
		switch p := part.(type) {
		case *sh.Lit:
			piece = unbackslash(p.Value, escaped)
		case *sh.SglQuoted:
			if piece = p.Value; p.Dollar {
				piece = s.unescape(s.at(p), piece)
			}
		case *sh.DblQuoted:
			piece = s.parts(p.Parts, "$`\\\"")
		case *sh.ParamExp:
			piece = s.parameter(p)
		case *sh.CmdSubst:
			piece = strings.TrimRight(s.subshell(p.Stmts, ""), "\n")
		case *sh.ProcSubst:
			piece = substituted + s.subshell(p.Stmts, "")
		}
		out = s.concat(out, piece)
	}
	s.depth--
	return out
}

func unbackslash(literal, escaped string) string {
	if !strings.Contains(literal, `\`) {
		return literal
	}
	var out strings.Builder
	for i := 0; i < len(literal); i++ {
		if literal[i] == '\\' && i+1 < len(literal) && (escaped == "" || strings.IndexByte(escaped, literal[i+1]) >= 0) {
			i++
		}
		out.WriteByte(literal[i])
	}
	return out.String()
}

// unescape resolves printf's escapes, and counts a text that is mostly character codes as encoded.
func (s *shell) unescape(at judge.Site, escaped string) string {
	plain := syntax.Unescape(escaped)
	if len(plain)*3 < len(escaped) {
		return s.Decode(at, judge.Spelt, plain)
	}
	return plain
}

func (s *shell) parameter(p *sh.ParamExp) string {
	if p.Param == nil || p.Length || p.Excl {
		return unknown
	}
	v := s.variable(s.at(p), p.Param.Value)
	switch {
	case p.Repl != nil:
		if strings.ContainsAny(s.word(p.Repl.Orig), `'"^!/`) {
			return s.Quote(v)
		}
	case p.Slice != nil && !strings.Contains(v, arraySeparator):
		return s.withoutKeys(v)
	case p.Exp == nil:
	case p.Exp.Op == sh.DefaultUnset || p.Exp.Op == sh.DefaultUnsetOrNull || p.Exp.Op == sh.AssignUnsetOrNull:
		return s.either(v, s.word(p.Exp.Word))
	case p.Exp.Op == sh.AlternateUnset || p.Exp.Op == sh.AlternateUnsetOrNull:
		return s.word(p.Exp.Word)
	case p.Exp.Op == sh.RemLargePrefix || p.Exp.Op == sh.OtherParamOps:
		return s.Quote(s.Derive(v))
	case p.Exp.Op == sh.RemSmallSuffix && s.word(p.Exp.Word) == "/*":
		return parentOf(v)
	}
	return v
}

func (s *shell) variable(at judge.Site, name string) string {
	if v, ok := s.vars[name]; ok {
		return v
	}
	place, err := strconv.Atoi(name)
	switch {
	case name == "0" || name == "BASH_SOURCE":
		return ownPath(at.File)
	case (err == nil || name == "@" || name == "*" || name == "OPTARG") && s.args == nil:
		return s.Hole(judge.Argument, "$"+name, at)
	case err == nil && place >= 1 && place <= len(s.args):
		return s.args[place-1]
	case name == "@" || name == "*":
		return strings.Join(s.args, pick(name == "@", arraySeparator, " "))
	case name == "PWD" && s.dir != "":
		return s.dir
	case len(name) > 1 && err != nil && name == strings.ToUpper(name) && !strings.HasPrefix(name, "BASH") && !judge.Listed("PWD RANDOM SECONDS LINENO IFS OPTARG OPTIND REPLY", name):
		return s.Getenv(at, name)
	}
	return unknown
}

// abs puts a relative path in the folder that the script has changed to.
func (s *shell) abs(p string) string {
	if rest, ok := strings.CutPrefix(p, "{baseDir}"); ok {
		return judge.SkillFolder + rest
	}
	if s.dir == "" || p == "" || p == "-" || strings.ContainsAny(p[:1], "/~@") || !judge.Known(p[:1]) {
		return p
	}
	return joinPath(s.dir, p)
}

func (s *shell) readFile(at judge.Site, p string) string {
	if output, ok := strings.CutPrefix(p, substituted); ok {
		return output
	}
	return s.Read(at, s.abs(p))
}
