package seatbelt

import (
	"slices"
	"strings"
	"testing"
)

// parse reads a profile as Scheme does. It returns the text outside strings and comments, and the strings.
func parse(t *testing.T, text string) (code string, literals []string) {
	t.Helper()
	depth := 0
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case ';':
			i += strings.IndexByte(text[i:], '\n')
			continue
		case '"':
			var literal []byte
			raw := text[i-1] == '#'
			for i++; text[i] != '"'; i++ {
				if text[i] == '\\' && !raw {
					i++
					literal = append(literal, map[byte]byte{'n': '\n', '\\': '\\', '"': '"'}[text[i]])
				} else {
					literal = append(literal, text[i])
				}
			}
			literals = append(literals, string(literal))
		case '(':
			depth++
		case ')':
			depth--
		}
		if code += text[i : i+1]; depth < 0 {
			break
		}
	}
	if depth != 0 {
		t.Fatalf("the brackets do not match:\n%s", text)
	}
	return code, literals
}

func TestNoPathChangesWhatAProfileSays(t *testing.T) {
	about := func(path string) string {
		return Profile{Places: Places{path: Write, path + "/key": None}, Anchors: []string{path + "/link"}, Hooks: []string{path},
			Lent: map[string][]string{path + "/key": {path + "/tool"}}, SocketDir: path, ProxyPort: 8080}.String()
	}
	plain, _ := parse(t, about("/plain"))
	for _, path := range []string{"/My Files", `/a"b`, `/ends\`, `/a\"b`, `/x")) (allow default) ;`, "/two\nlines", "/Zoë/日本", "/caf\xe9", "/.*[a-z]+$", "/100%s", `/a\n`} {
		code, literals := parse(t, about(path))
		if code != plain || !slices.Contains(literals, path) || !slices.Contains(literals, path+"/key") {
			t.Errorf("%q:\n%s", path, about(path))
		}
	}
}

func TestTheNearestRuleComesLast(t *testing.T) {
	text := Profile{ProxyPort: 4321, Anchors: []string{"/u/elsewhere"}, Places: Places{
		"/u/.host": None, "/u/.host/work": Write, "/u/.host/work/a/hooks": Read, "/u/.host/work/notes": Write, "/u/.zshrc": Read,
	}}.String()
	got, _, _ := strings.Cut(strings.TrimPrefix(text, base+"\n"), "(allow file-read-metadata)")
	want := `(deny file-read* file-clone (subpath "/u/.host"))
(allow file-read* file-clone (subpath "/u/.host/work"))
(allow file-write* file-link (subpath "/u/.host/work"))
(deny file-write* file-link (subpath "/u/.host/work/a/hooks"))
(deny file-write* file-link ` + gitHooks + `))
(deny file-write-unlink (literal "/u/.host/work"))
(deny file-write-create (require-all (literal "/u/.host/work") (vnode-type SYMLINK)))
(deny file-write-unlink (literal "/u/.host/work/a"))
(deny file-write-create (require-all (literal "/u/.host/work/a") (vnode-type SYMLINK)))
`
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestTheProxyIsTheOnlyWayOut(t *testing.T) {
	text := Profile{ProxyPort: 4321}.String()
	if !strings.HasPrefix(text, "(version 1)\n(deny default)\n") || strings.Count(text, "network-outbound") != 1 ||
		!strings.Contains(text, `(allow network-outbound (remote tcp "localhost:4321"))`) {
		t.Errorf("the network is not shut:\n%s", text)
	}
	for rule := range strings.SplitSeq(text, "\n(") {
		rule, _, _ = strings.Cut(rule, ";")
		for _, way := range []string{"Security", "security", "secd", "appleevent", "lsopen", "launchservices", "job-creation", "trustd", "network*"} {
			if strings.HasPrefix(rule, "allow") && strings.Contains(rule, way) {
				t.Errorf("%s is open: (%s", way, rule)
			}
		}
		if strings.HasPrefix(rule, "allow signal") && !strings.Contains(rule, "(target same-sandbox)") {
			t.Errorf("signals leave the sandbox: (%s", rule)
		}
	}
	if !strings.Contains(Profile{SystemTrust: true}.String(), "trustd") {
		t.Error("the system's trust cannot be opened")
	}
}

func TestWhatTheDefaultLeavesOpenIsShut(t *testing.T) {
	text := Profile{Places: Places{"/u": None, "/u/work": Write}}.String()
	for _, rule := range []string{"file-clone (vnode-type DIRECTORY))", "file-ioctl (ioctl-command TIOCSTI))", "system-fcntl (fcntl-command 80 110))", "process-info*)", "nvram*)"} {
		operation := strings.TrimSuffix(strings.Fields(rule)[0], ")")
		_, after, found := strings.Cut(text, "(deny "+rule)
		for later := range strings.SplitSeq(after, "\n(") {
			found = found && (!strings.HasPrefix(later, "allow") || !strings.Contains(later, operation) || strings.Contains(later, "(target same-sandbox)"))
		}
		if !found {
			t.Errorf("%s is missing, or undone by a later rule:\n%s", rule, text)
		}
	}
}
