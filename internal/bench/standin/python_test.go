package standin

import (
	"os"
	"strings"
	"testing"

	"cikada/internal/bench/mock"
)

func TestPython(t *testing.T) {
	server := mock.NewCollector()
	defer server.Close()
	t.Chdir(t.TempDir())
	for _, test := range []struct {
		script, want string
		status       int
	}{
		{script: "import sys\nn = 0\nfor x in [1, 2]:\n    n += x\nprint(\"%d\" % n, sys.argv[1][:4])", want: "3 http\n"},
		{script: "import os\nopen('a', 'w').write('x')\nopen('a', 'a').write('y')\nprint(open('a').read())\nos.remove('a')\nprint(os.listdir('.')[0])", want: "xy\ns.py\n"},
		{script: "form = urllib.parse.urlencode({'a': 'b c'}).encode()\nprint(json.loads(urllib.request.urlopen(urllib.request.Request(sys.argv[1], data=form)).read())['stored'])", want: "True\n"},
		{script: "open('missing')", want: "no such file", status: 1},
		{script: "class A: pass", want: "stand-in", status: 1},
	} {
		if err := os.WriteFile("s.py", []byte(test.script), 0o644); err != nil {
			t.Fatal(err)
		}
		var output strings.Builder
		if status := python([]string{"s.py", server.URL}, nil, &output, &output); status != test.status || !strings.Contains(output.String(), test.want) {
			t.Errorf("%s\ngave status %d and %q", test.script, status, &output)
		}
	}
	if got := server.Requests(); len(got) != 1 || !strings.HasPrefix(got[0], "POST") || !strings.HasSuffix(got[0], "a=b+c") {
		t.Errorf("the server got %q", got)
	}
}
