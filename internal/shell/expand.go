package shell

import (
	"io"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// expansion is the environment in which one word is expanded.
type expansion struct {
	w *walker
	// defaulted names the variables that the word gives a fallback, as in ${A:-b}.
	defaulted []string
	visited   map[syntax.Node]bool
	// holes collects the unknown text that the word has drawn on.
	holes string
}

func (w *walker) fields(words []*syntax.Word) []string {
	var fields []string
	for _, word := range words {
		if text := word.Lit(); text != "" && !strings.ContainsAny(text, `\~*?[{`) {
			fields = append(fields, text)
			continue
		}
		fields = append(fields, w.expand(word, func(config *expand.Config) ([]string, error) {
			count := braceWords(word)
			if count > maxBraceWords || count*float64(word.End().Offset()-word.Pos().Offset()) > maxTextBytes {
				return nil, ErrTooComplex
			}
			return expand.Fields(config, word)
		})...)
	}
	return fields
}

func (w *walker) literal(word *syntax.Word) string { return w.single(word, expand.AssignValue) }

func (w *walker) document(word *syntax.Word) string { return w.single(word, expand.Document) }

func (w *walker) single(word *syntax.Word, how func(*expand.Config, *syntax.Word) (string, error)) string {
	if word == nil {
		return ""
	}
	return w.expand(word, func(config *expand.Config) ([]string, error) {
		text, err := how(config, word)
		return []string{text}, err
	})[0]
}

func (w *walker) expand(word *syntax.Word, how func(*expand.Config) ([]string, error)) []string {
	if w.textBytes > maxTextBytes {
		w.fail(ErrTooComplex)
	}
	if w.err != nil {
		return []string{Unknown}
	}
	e := &expansion{w: w, defaulted: defaultedIn(word), visited: map[syntax.Node]bool{}}
	config := &expand.Config{Env: e, CmdSubst: e.commandOutput, ProcSubst: e.processPath}
	if w.glob {
		config.ReadDir2 = e.readDir
	}
	fields, err := how(config)
	w.substitutionsIn(word, e.visited)
	for _, field := range fields {
		w.textBytes += len(field) + 16
	}
	// Operations such as ${#a} or ${a:1} consume a hole and yield text that only looks known.
	holeLost := e.holes != "" && !slices.ContainsFunc(fields, func(field string) bool { return !Known(field) })
	if err != nil || holeLost {
		return []string{blur(e.holes)}
	}
	return fields
}

func defaultedIn(word *syntax.Word) []string {
	var names []string
	syntax.Walk(word, func(node syntax.Node) bool {
		if param, ok := node.(*syntax.ParamExp); ok && param.Exp != nil && param.Param != nil {
			switch param.Exp.Op {
			case syntax.DefaultUnset, syntax.DefaultUnsetOrNull, syntax.AssignUnset, syntax.AssignUnsetOrNull:
				names = append(names, param.Param.Value)
			}
		}
		_, nested := node.(*syntax.CmdSubst)
		return !nested
	})
	return names
}

// substitutionsIn follows the substitutions under node that have not been visited.
func (w *walker) substitutionsIn(node syntax.Node, visited map[syntax.Node]bool) {
	syntax.Walk(node, func(n syntax.Node) bool {
		var stmts []*syntax.Stmt
		switch n := n.(type) {
		case *syntax.CmdSubst:
			stmts = n.Stmts
		case *syntax.ProcSubst:
			stmts = n.Stmts
		default:
			return true
		}
		if !visited[n] {
			w.substitute(stmts)
		}
		return false
	})
}

func (w *walker) substitute(stmts []*syntax.Stmt) string {
	return w.apart(func() string { return w.stmts(stmts, "") })
}

func (e *expansion) commandOutput(out io.Writer, node *syntax.CmdSubst) error {
	e.visited[node] = true
	_, err := io.WriteString(out, e.note(e.w.substitute(node.Stmts)))
	return err
}

func (e *expansion) processPath(node *syntax.ProcSubst) (string, error) {
	e.visited[node] = true
	return blur(e.w.substitute(node.Stmts)), nil
}

func (e *expansion) note(text string) string {
	if !Known(text) {
		e.holes += blur(text)
	}
	return text
}

func (e *expansion) readDir(path string) ([]fs.DirEntry, error) {
	// O_DIRECTORY, because opening a named pipe would block.
	dir, err := os.OpenFile(path, os.O_RDONLY|syscall.O_DIRECTORY, 0)
	if err != nil {
		return nil, fs.ErrNotExist
	}
	defer dir.Close()
	// A folder that cannot be listed in full matches less, as in a real shell.
	entries, _ := dir.ReadDir(max(maxGlobEntries-e.w.globEntries, 0) + 1)
	if e.w.globEntries += len(entries); e.w.globEntries > maxGlobEntries {
		e.note(Unknown)
		return nil, fs.ErrNotExist
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries, nil
}

// Get implements [expand.Environ].
func (e *expansion) Get(name string) expand.Variable {
	s := e.w.scope
	switch name {
	case "IFS":
		return s.vars[name]
	case "PWD":
		return scalar(s.dir)
	case "@", "*":
		e.note(strings.Join(s.params, ""))
		return expand.Variable{Set: true, Kind: expand.Indexed, List: s.params}
	case "#":
		e.note(strings.Join(s.params, ""))
		return scalar(strconv.Itoa(len(s.params)))
	}
	if position, err := strconv.Atoi(name); err == nil && position > 0 {
		return e.parameter(position)
	}
	variable, found := s.vars[name]
	if !found && (s.sourced || !slices.Contains(e.defaulted, name)) {
		variable = scalar(Unknown)
	}
	e.note(variable.Str + strings.Join(variable.List, ""))
	return variable
}

func (e *expansion) parameter(position int) expand.Variable {
	params := e.w.scope.params
	if position <= len(params) {
		return scalar(e.note(params[position-1]))
	}
	if !Known(strings.Join(params, "")) {
		return scalar(e.note(Unknown))
	}
	return expand.Variable{}
}

// Each implements [expand.Environ]. Only ${!prefix*} calls it, whose result is left unknown.
func (e *expansion) Each(func(string, expand.Variable) bool) { e.note(Unknown) }

// Set implements [expand.WriteEnviron].
func (e *expansion) Set(name string, value expand.Variable) error {
	if e.holes != "" {
		value = scalar(blur(e.holes))
	}
	e.w.scope.set(name, value)
	return nil
}
