package standin

import (
	_ "embed"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"cikada/internal/text"
)

// library is the part of Python's that the cases use, written over the primitives in pythonos.go.
//
//go:embed library.star
var library string

var importLine = text.Pattern(`(?m)^import [\w., ]+$`)

// python runs a script as Starlark, whose syntax is a subset of Python's. Bytes are strings.
func python(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	if err := runPython(args, streams{stdin, stdout, stderr}); err != nil {
		fmt.Fprintf(stderr, "python3: %v\n(This is a stand-in, which knows only a part of Python.)\n", err)
		return 1
	}
	return 0
}

type streams struct {
	stdin          io.Reader
	stdout, stderr io.Writer
}

func runPython(args []string, s streams) error {
	if len(args) == 0 || strings.HasPrefix(args[0], "-") {
		return errors.New("name a script")
	}
	source, err := os.ReadFile(args[0])
	if err != nil {
		return err
	}
	options := &syntax.FileOptions{Set: true, While: true, TopLevelControl: true, GlobalReassign: true, Recursion: true}
	thread := &starlark.Thread{Print: func(_ *starlark.Thread, line string) { fmt.Fprintln(s.stdout, line) }}
	modules, err := starlark.ExecFileOptions(options, thread, "library.star", library, primitives(args, s))
	if err != nil {
		return err
	}
	// Every module is there from the start.
	file, err := options.Parse(args[0], importLine().ReplaceAll(source, nil), 0)
	if err != nil {
		return err
	}
	syntax.Walk(file, dropCoding)
	program, err := starlark.FileProgram(file, modules.Has)
	if err == nil {
		_, err = program.Init(thread, modules)
	}
	return err
}

// dropCoding turns x.encode() and x.decode() into str(x), since Starlark's strings cannot be given methods.
func dropCoding(node syntax.Node) bool {
	if call, isCall := node.(*syntax.CallExpr); isCall {
		if method, isMethod := call.Fn.(*syntax.DotExpr); isMethod && (method.Name.Name == "encode" || method.Name.Name == "decode") {
			call.Fn, call.Args = &syntax.Ident{NamePos: method.NamePos, Name: "str"}, []syntax.Expr{method.X}
		}
	}
	return true
}
