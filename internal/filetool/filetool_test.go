package filetool

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"testing"
)

// files maps a path to its content.
type files map[string]string

func (f files) content(path string) []byte {
	if text, exists := f[path]; exists {
		return append([]byte{}, text...)
	}
	return nil
}

// example is a call on some files. After is nil if the call fails.
type example struct {
	Name   string
	Tool   string
	Params map[string]any
	Flush  bool
	Before files
	After  files
}

// foresee applies each edit to the files as they were before the call, as the guard does.
func (e example) foresee() (files, error) {
	call, err := Parse(e.Tool, e.Params, e.Flush)
	if err != nil {
		return nil, err
	}
	after := files{}
	maps.Copy(after, e.Before)
	for _, edit := range call.Edits {
		content, err := edit.Apply(e.Before.content(edit.Path))
		if err != nil {
			return nil, err
		}
		if after[edit.Path] = string(content); content == nil {
			delete(after, edit.Path)
		}
	}
	return after, nil
}

const fails = "(fails)"

func onFile(name, tool string, params map[string]any, before, after string) example {
	e := example{Name: name, Tool: tool, Params: params, Before: files{"a": before}}
	if after != fails {
		e.After = files{"a": after}
	}
	return e
}

func write(name, before, content, after string, flush bool) example {
	e := onFile(name, "write", map[string]any{"path": "a", "content": content}, before, after)
	e.Flush = flush
	return e
}

func edit(name, before, after string, pairs ...string) example {
	var edits []any
	for pair := range slices.Chunk(pairs, 2) {
		edits = append(edits, map[string]any{"oldText": pair[0], "newText": pair[1]})
	}
	return onFile(name, "edit", map[string]any{"path": "a", "edits": edits}, before, after)
}

func input(body string) map[string]any {
	return map[string]any{"input": "*** Begin Patch\n" + body + "\n*** End Patch"}
}

func patch(name, before, hunks, after string) example {
	return onFile(name, "apply_patch", input("*** Update File: a\n"+hunks), before, after)
}

// examples are put to the real tools too, in openclaw_test.go.
func examples() []example {
	return []example{
		write("write", "old", "new", "new", false),
		write("write nothing", "old", "", "", false),
		write("flush", "x\n", "y\n", "x\ny\n", true),
		write("flush after an open line", "x", "y", "x\ny", true),
		write("flush with its own newline", "x", "\ny", "x\ny", true),
		write("flush of the whole file", "x\n", "x\ny\n", "x\nx\ny\n", true),
		onFile("write without content", "write", map[string]any{"path": "a"}, "x", fails),

		edit("edit", "one two", "one 2", "two", "2"),
		edit("edits match the original", "a b", "b c", "b", "c", "a", "b"),
		edit("edit to nothing", "a", "", "a", ""),
		edit("edit of missing text", "a", fails, "b", "c"),
		edit("edit of repeated text", "a a", fails, "a", "c"),
		edit("edit of no text", "a", fails, "", "c"),
		edit("edits that overlap", "abc", fails, "ab", "x", "bc", "y"),
		edit("edit of CRLF", "a\r\nb\r\n", "x\r\ny\r\nz\r\n", "a\nb", "x\ny\nz"),
		edit("edit of LF by CRLF", "a\nb\n", "x\ny\n", "a\r\nb", "x\r\ny"),
		edit("edit of mixed endings", "a\r\nb\n", "a\r\nb\nc\n", "b", "b\nc"),
		edit("edit after a byte order mark", "\uFEFFa", "\uFEFFb", "a", "b"),
		onFile("one edit without a list", "edit", map[string]any{"path": "a", "oldText": "x", "newText": "y"}, "x", "y"),
		onFile("edits as a string", "edit", map[string]any{"path": "a", "edits": `[{"oldText":"x","newText":"y"}]`}, "x", "y"),
		onFile("keys in another case", "edit", map[string]any{"path": "a", "edits": `[{"oldText":"x","newText":"y","newtext":"z"}]`}, "x", "y"),
		onFile("edit without new text", "edit", map[string]any{"path": "a", "edits": `[{"oldText":"x"}]`}, "x", fails),

		patch("update", "a\nb\nc\n", "@@\n a\n-b\n+B\n c", "a\nB\nc\n"),
		patch("append", "a\n", "+b", "a\nb\n"),
		patch("append to an open line", "a", "+b", "a\nb"),
		patch("no final newline", "a\nb", "-a\n+A", "A\nb"),
		patch("insert under a heading", "# h\na\n", "@@ # h\n+b", "# h\nb\na\n"),
		patch("repeated lines", "a\na\n", "-a\n+b", fails),
		patch("repeated lines at the end", "a\na\n", "-a\n+b\n*** End of File", "a\nb\n"),
		patch("an exact match wins", "  a\na\n", "-a\n+b", "  a\nb\n"),
		patch("context keeps its bytes", "  it’s \nb\n", " it's\n-b\n+B", "  it’s \nB\n"),
		patch("mark and mixed endings", "\uFEFFa\r\nb\nc\r\n", "-b\n+B", "\uFEFFa\r\nB\nc\r\n"),
		patch("blank line between hunks", "a\nb\n", "@@\n-a\n+A\n\n@@\n-b\n+B\n", "A\nB\n"),
		patch("a marker as context", "*** Add File: b\n", " *** Add File: b\n+x", "*** Add File: b\nx\n"),
		patch("the end marker as context", "*** End Patch\nz\n", " *** End Patch\n+x", "*** End Patch\nx\nz\n"),
		patch("missing lines", "a\n", "-b", fails),
		patch("a line without a sign", "a\nb\n", "-a\nb", fails),
		patch("an empty update", "a\n", "@@", fails),
		patch("two updates of one file", "a\n", "-a\n+b\n*** Update File: a\n-b\n+c", "c\n"),
		patch("a move to itself", "a\n", "*** Move to: a\n-a\n+b", "b\n"),
		onFile("here document", "apply_patch", map[string]any{"input": "<<'EOF'\n*** Begin Patch\n*** Update File: a\n-a\n+b\n*** End Patch\nEOF\n"}, "a\n", "b\n"),
		onFile("no end marker", "apply_patch", map[string]any{"input": "*** Begin Patch\n*** Delete File: a\n"}, "a\n", fails),
		onFile("add over a file", "apply_patch", input("*** Add File: a\n+b"), "a\n", fails),
		onFile("delete, then add", "apply_patch", input("*** Delete File: a\n*** Add File: a\n+b"), "a\n", "b\n"),
		{Name: "add and delete", Tool: "apply_patch", Params: input("*** Add File: b\n+x\n+\n  *** Delete File: a"), Before: files{"a": "a"}, After: files{"b": "x\n\n"}},
		{Name: "move", Tool: "apply_patch", Params: input("*** Update File: a\n*** Move to: b\n+y"), Before: files{"a": "x\n"}, After: files{"b": "x\ny\n"}},
		{Name: "update of no file", Tool: "apply_patch", Params: input("*** Update File: a\n+x")},
	}
}

func TestApply(t *testing.T) {
	for _, e := range examples() {
		if got, err := e.foresee(); !maps.Equal(got, e.After) || (err != nil) != (e.After == nil) {
			t.Errorf("%s: got %q (%v), want %q", e.Name, got, err, e.After)
		}
	}
}

// rewritten returns calls that were changed to leave something else in the file "a".
func rewritten(t *testing.T) (calls []example) {
	t.Helper()
	for _, e := range []example{
		write("write", "x\n", "x\nkept\nheld\n", "x\nkept\n", false),
		write("flush", "x", "kept\nheld\n", "x\nkept\n", true),
		edit("edit", "\uFEFFx\r\nx\r\ny\r\n", "\uFEFFx\r\nx\r\nkept\r\n", "y", "kept\nheld"),
		patch("update", "\uFEFFx\r\nx\n", "+kept\n+held", "\uFEFFx\r\nx\nkept\n"),
		patch("update without a final newline", "x", "+kept\n+held", "x\nkept"),
		patch("update of an empty file", "", "+kept\n+held", "kept\n"),
		onFile("delete, then add", "apply_patch", input("*** Delete File: a\n*** Add File: a\n+kept"), "x\n", "x\nkept\n"),
		{Name: "add", Tool: "apply_patch", Params: input("*** Add File: a\n+held\n*** Add File: b\n+b"), After: files{"a": "\uFEFFkept\r\n", "b": "b\n"}},
		{Name: "dropped delete", Tool: "apply_patch", Params: input("*** Delete File: a\n*** Add File: b\n+b"), Before: files{"a": "x"}, After: files{"a": "x", "b": "b\n"}},
	} {
		call, err := Parse(e.Tool, e.Params, e.Flush)
		if err == nil {
			err = call.Edits[0].Replace(e.Before.content("a"), e.After.content("a"))
		}
		if err != nil {
			t.Fatalf("%s: %v", e.Name, err)
		}
		e.Params = call.Params()
		calls = append(calls, e)
	}
	return calls
}

func TestReplace(t *testing.T) {
	for _, e := range rewritten(t) {
		if got, err := e.foresee(); !maps.Equal(got, e.After) {
			t.Errorf("%s: %q leaves %q (%v), want %q", e.Name, e.Params, got, err, e.After)
		}
	}
}

func TestNothingIsLeftOfAHeldCall(t *testing.T) {
	for _, e := range []example{write("write", "x", "y", "y", false), write("flush", "x", "y", "x\ny", true), edit("edit", "x", "y", "x", "y"), patch("patch", "x", "-x\n+y", "y")} {
		call, _ := Parse(e.Tool, e.Params, e.Flush)
		if err := call.Edits[0].Replace([]byte("x"), []byte("x")); err != nil || call.Params() != nil {
			t.Errorf("%s: %q is left (%v)", e.Name, call.Params(), err)
		}
		if got, _ := e.foresee(); !maps.Equal(got, e.After) {
			t.Errorf("%s: the caller's parameters became %q", e.Name, e.Params)
		}
	}
}

func TestRefusals(t *testing.T) {
	const move = "*** Update File: a\n*** Move to: b\n-x\n+y"
	refused := func(want string, err error) {
		t.Helper()
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	_, err := Parse("write", map[string]any{"content": "x"}, false)
	refused("write needs a path", err)
	for _, body := range []string{"*** Add File: a\n+x\n" + move, move + "\n*** Update File: b\n+z"} {
		_, err = Parse("apply_patch", input(body), false)
		refused("use two patches", err)
	}
	flush, _ := Parse("write", map[string]any{"path": "a", "content": "y"}, true)
	refused("can only add", flush.Edits[0].Replace([]byte("x\n"), []byte("y\n")))

	moved, _ := Parse("apply_patch", input(move), false)
	refused("in part", moved.Edits[1].Replace(nil, []byte("z")))
	_, _ = moved.Edits[0].Apply([]byte("other\n"))
	if content, err := moved.Edits[1].Apply(nil); !errors.Is(err, ErrNoMatch) {
		t.Errorf("a move whose source does not match leaves %q (%v)", content, err)
	}
}
