package stores

import (
	"encoding/json"
	"fmt"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"cikada/internal/erase"
)

// withGateway makes a machine whose config names a stand-in for the gateway.
func withGateway(t *testing.T, handler http.HandlerFunc) machine {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	m := newMachine(t, fmt.Sprintf(`gateway: {port: %d, auth: {token: "canary-token"}}`, server.Listener.Addr().(*net.TCPAddr).Port))
	if url, _ := m.found().Gateway(); url != server.URL {
		t.Fatalf("the gateway is taken to be at %s, not %s", url, server.URL)
	}
	return m
}

func TestAForgetToolErasesEachCandidateThatHoldsThePhrase(t *testing.T) {
	memories := map[string]string{"a": "Zebrafinch quartz is the word", "b": "A zebra likes quartz", "c": "zebrafinch QUARTZ again", "d": "zebrafinch quartz, thrice"}
	calls := 0
	m := withGateway(t, func(w http.ResponseWriter, r *http.Request) {
		var call struct {
			Tool string
			Args map[string]string
		}
		calls++
		if json.NewDecoder(r.Body).Decode(&call) != nil || call.Tool != "memory_forget" || r.URL.Path != "/tools/invoke" ||
			r.Header.Get("Authorization") != "Bearer canary-token" || call.Args["memoryId"] == "" && call.Args["query"] != "Zebrafinch  quartz" {
			t.Errorf("the gateway got %+v at %s", call, r.URL)
		}
		delete(memories, call.Args["memoryId"])
		var candidates []candidate
		for _, id := range slices.Sorted(maps.Keys(memories))[:min(len(memories), 2)] {
			candidates = append(candidates, candidate{id, memories[id]})
		}
		listed, _ := json.Marshal(candidates)
		fmt.Fprintf(w, `{"ok": true, "result": {"details": {"candidates": %s}}}`, listed)
	})
	store := Tool(m.found(), "vectors", "memory_forget", "")
	if copies, err := store.Find(m.Context(), m.phrase()); err != nil || len(copies) != 1 || calls > 0 {
		t.Errorf("a preview gave %v, %v after %d calls", copies, err, calls)
	}
	copies, err := store.Erase(m.Context(), m.phrase())
	if m.must(err); !slices.Equal(copies, []erase.Copy{{Place: "vectors", Path: "memory_forget", Count: 3}}) || len(memories) != 1 || memories["b"] == "" {
		t.Errorf("got %v, and %v is left", copies, memories)
	}
}

func TestAForgetToolOfAnotherShapeIsCalledOnce(t *testing.T) {
	var got []string
	m := withGateway(t, func(w http.ResponseWriter, r *http.Request) {
		var call struct{ Args map[string]string }
		_ = json.NewDecoder(r.Body).Decode(&call)
		got = append(got, call.Args["text"])
		fmt.Fprint(w, `{"ok": true, "result": "done"}`)
	})
	_, err := Tool(m.found(), "vectors", "wipe", "text").Erase(m.Context(), m.phrase())
	m.must(err)
	m.wantLines(got, m.phrase().Typed)
}

func TestAForgetToolThatNeverRunsOutIsNotCalledDone(t *testing.T) {
	next := 0
	m := withGateway(t, func(w http.ResponseWriter, _ *http.Request) {
		next++
		fmt.Fprintf(w, `{"ok": true, "result": {"details": {"candidates": [{"id": "%d", "text": "zebrafinch quartz"}]}}}`, next)
	})
	copies, err := Tool(m.found(), "vectors", "memory_forget", "").Erase(m.Context(), m.phrase())
	if m.must(err); !slices.ContainsFunc(copies, func(c erase.Copy) bool { return c.Advice != "" }) {
		t.Errorf("%v does not say that more may be left", copies)
	}
}

func TestAForgetToolsFailureRepeatsNoPhrase(t *testing.T) {
	for name, handler := range map[string]http.HandlerFunc{
		"refused": func(w http.ResponseWriter, _ *http.Request) {
			http.Error(w, `{"ok": false, "error": "zebrafinch quartz"}`, http.StatusUnauthorized)
		},
		"failed": func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprint(w, `{"ok": true, "result": {"isError": true, "details": "zebrafinch quartz"}}`)
		},
		"no JSON": func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<p>zebrafinch quartz") },
		"cut off": func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
		"redirects": func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/elsewhere" {
				t.Error("the phrase followed a redirect")
			}
			http.Redirect(w, r, "/elsewhere", http.StatusTemporaryRedirect)
		},
	} {
		m := withGateway(t, handler)
		copies, err := Tool(m.found(), "vectors", "memory_forget", "").Erase(m.Context(), m.phrase())
		if len(copies) > 0 || err == nil || !strings.Contains(err.Error(), `"vectors"`) || strings.Contains(err.Error(), "brafinch") || strings.Contains(err.Error(), "canary-token") {
			t.Errorf("%s: got %v and %v", name, copies, err)
		}
	}
}
