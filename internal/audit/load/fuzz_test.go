package load

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"cikada/internal/audit/target"
)

// FuzzArchive wants every member to stay inside its folder, and within the size that was admitted.
func FuzzArchive(f *testing.F) {
	var zipped, tarred, packed bytes.Buffer
	z := zip.NewWriter(&zipped)
	file, _ := z.Create("a/SKILL.md")
	_, _ = io.WriteString(file, "# A\n")
	z.Close()
	w := tar.NewWriter(&tarred)
	_ = w.WriteHeader(&tar.Header{Name: "a/SKILL.md", Size: 4})
	_, _ = io.WriteString(w, "# A\n")
	_ = w.WriteHeader(&tar.Header{Name: "a/b", Typeflag: tar.TypeSymlink, Linkname: "../c"})
	w.Close()
	g := gzip.NewWriter(&packed)
	_, _ = g.Write(tarred.Bytes())
	g.Close()
	for _, seed := range []bytes.Buffer{zipped, tarred, packed} {
		f.Add(seed.Bytes())
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		const alone = "\x00"
		_ = walkArchive(bytes.NewReader(data), int64(len(data)), alone, func(m member) error {
			content, _ := readMember(m, 1<<16)
			if m.name != alone && (!filepath.IsLocal(m.name) || strings.Contains(m.name, `\`) || int64(len(content)) > m.size) {
				t.Fatalf("%+v has %d bytes", m, len(content))
			}
			return nil
		})
	})
}

// FuzzSkillText wants any bytes to become plain text, and a skill's name to be read whatever other fields hold.
func FuzzSkillText(f *testing.F) {
	f.Add([]byte("description: a: b\r\nmetadata: {\"openclaw\": {\"always\": true}}\r\nallowed-tools: [Bash]\r\n"))
	f.Add([]byte("\xff\xfea\x00:\x00 \x00&\x00"))
	f.Fuzz(func(t *testing.T, content []byte) {
		said, _ := decode(content)
		if !utf8.ValidString(said) || strings.ContainsAny(said, "\x00\r") {
			t.Fatalf("it is decoded as %q", said)
		}
		if len(said) > 1<<15 || strings.Contains(said, "name") {
			return
		}
		var skill target.Target
		if describe(&skill, "---\nname: tea\nother:\n"+said+"\n---\n"); skill.Name != "tea" {
			t.Fatalf("its name is %q", skill.Name)
		}
	})
}

// FuzzRepository wants a password in a git URL never to be shown, even where the URL is malformed.
func FuzzRepository(f *testing.F) {
	for _, seed := range []string{"", "%", "#", "/", "@"} {
		f.Add(seed, "example.com/a.git#main")
	}
	f.Add("", "github.com/a/b/tree/main/skills/c")
	f.Fuzz(func(t *testing.T, more, rest string) {
		r, err := parseRepository("https://anna:canary" + more + "x@" + rest)
		if strings.Contains(fmt.Sprint(r.shown, err), "canary") && !strings.Contains(more+"x@"+rest, "canary") {
			t.Fatalf("it is shown as %q (%v)", r.shown, err)
		}
	})
}
