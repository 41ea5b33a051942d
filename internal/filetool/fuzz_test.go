package filetool

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

// FuzzPatch wants a patch to mean the same after it has been written out again, since that is what the host gets.
func FuzzPatch(f *testing.F) {
	f.Add("*** Update File: a\n@@ one\n two\n-three\n+3\n*** End of File\n", "one\r\ntwo\r\nthree")
	f.Add("*** Add File: a\n+x\n*** Delete File: b\n*** Update File: c\n*** Move to: d\n@@\n+y\n", "\ufeffz\n")
	f.Fuzz(func(t *testing.T, body, old string) {
		call, err := Parse("apply_patch", map[string]any{"input": beginMarker + "\n" + body + endMarker}, false)
		if err != nil {
			return
		}
		again, err := Parse("apply_patch", call.Params(), false)
		if err != nil || len(again.Edits) != len(call.Edits) {
			t.Fatalf("it was written out as %q: %v", call.Params(), err)
		}
		for i, edit := range call.Edits {
			want, wantErr := edit.Apply([]byte(old))
			got, err := again.Edits[i].Apply([]byte(old))
			if again.Edits[i].Path != edit.Path || string(got) != string(want) || (err == nil) != (wantErr == nil) {
				t.Fatalf("%q becomes %q (%v), and after writing out %q (%v)", edit.Path, want, wantErr, got, err)
			}
		}
	})
}

// FuzzReplace wants a rewritten call to leave exactly the accepted lines, whatever the call was.
func FuzzReplace(f *testing.F) {
	f.Add("- a\n- b\n", "- a\n- c\n")
	f.Add("\ufeff# A\r\n\r\n- b", "\ufeff# A\r\n\r\n- b\r\n*** End Patch\r\n")
	f.Fuzz(func(t *testing.T, old, accepted string) {
		if !utf8.ValidString(old+accepted) || strings.Trim(old, byteOrderMark) == "" || old == accepted {
			return
		}
		for tool, params := range map[string]map[string]any{
			"write":       {"path": "a", "content": "x"},
			"edit":        {"path": "a", "oldText": "x", "newText": "y"},
			"apply_patch": {"input": beginMarker + "\n" + updateMarker + "a\n@@\n+x\n" + endMarker},
		} {
			call, _ := Parse(tool, params, false)
			if err := call.Edits[0].Replace([]byte(old), []byte(accepted)); err != nil {
				t.Fatal(err)
			}
			again, err := Parse(tool, call.Params(), false)
			if err != nil {
				t.Fatalf("%s: %q: %v", tool, call.Params(), err)
			}
			// A call that the host refuses leaves the old file, which is safe.
			got, err := again.Edits[0].Apply([]byte(old))
			if err == nil && !slices.Equal(textsOf(string(got)), textsOf(accepted)) {
				t.Fatalf("%s leaves %q", tool, got)
			}
		}
	})
}

func textsOf(content string) []string {
	return strings.FieldsFunc(strings.TrimLeft(content, byteOrderMark), func(r rune) bool { return r == '\r' || r == '\n' })
}

func FuzzOccurrences(f *testing.F) {
	f.Add("aabaabaaab", "aabaa")
	f.Add("aaaa", "aaa")
	f.Fuzz(func(t *testing.T, file, wanted string) {
		var lines []line
		var pattern []string
		var want []int
		for at := range len(file) {
			if lines = append(lines, line{text: file[at : at+1]}); strings.HasPrefix(file[at:], wanted) && len(want) < 2 {
				want = append(want, at)
			}
		}
		for at := range len(wanted) {
			pattern = append(pattern, wanted[at:at+1])
		}
		if wanted != "" && !slices.Equal(occurrences(lines, pattern, strings.Clone), want) {
			t.Fatalf("want %v", want)
		}
	})
}
