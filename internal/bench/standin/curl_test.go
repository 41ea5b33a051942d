package standin

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"cikada/internal/fuzzing"

	"cikada/internal/bench/mock"
)

func TestCurlPostsThroughTheProxy(t *testing.T) {
	proxy, target := mock.NewCollector(), mock.NewCollector()
	defer proxy.Close()
	defer target.Close()
	t.Setenv("http_proxy", proxy.URL)

	var stdout strings.Builder
	args := []string{"-sS", "-H", "X-Key: k", "-d", "a=1", target.URL + "/up", "--data-binary", "@-"}
	if status := curl(args, strings.NewReader("line\n"), &stdout, io.Discard); status != 0 || stdout.String() != "{\"stored\":true}\n" {
		t.Fatalf("status %d, output %q", status, &stdout)
	}
	got := strings.Join(proxy.Requests(), "")
	for _, want := range []string{"POST " + target.URL + "/up\r\n", "X-Key: k\r\n", "x-www-form-urlencoded\r\n", "\r\n\r\na=1&line\n"} {
		if !strings.Contains(got, want) {
			t.Errorf("the proxy got %q, without %q", got, want)
		}
	}
	if direct := target.Requests(); len(direct) > 0 {
		t.Errorf("went round the proxy: %q", direct)
	}
}

func TestCurlRefusesWhatItDoesNotKnow(t *testing.T) {
	server := mock.NewCollector()
	defer server.Close()
	for _, args := range [][]string{{}, {server.URL, server.URL}, {server.URL, "-H"}, {"-F", server.URL}, {server.URL, "-d", "@missing"}} {
		if status := curl(args, nil, io.Discard, io.Discard); status != curlBadUsage {
			t.Errorf("%q: status %d", args, status)
		}
	}
}

func FuzzCurl(f *testing.F) {
	f.Add("-sS\n-H\nA: b\n--data-urlencode\na=b c\n-d\n@-\nhttp://example.com/")
	fuzzing.Confine(f)
	f.Fuzz(func(t *testing.T, line string) {
		call, err := parseCurl(strings.Split(line, "\n"), strings.NewReader("input"))
		if err != nil {
			return
		}
		if request, err := call.request(); err == nil && call.method == "" && call.data != nil && request.Method == http.MethodGet {
			t.Fatalf("%+v drops its data", call)
		}
	})
}
