package main_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// eventually gives up only where it would otherwise wait for ever.
func (h *home) eventually(what string, done func() bool) {
	h.Helper()
	for end := time.Now().Add(2 * time.Minute); !done(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(end) {
			h.Fatalf("gave up waiting for %s", what)
		}
	}
}

// awaitDetached waits for the processes that Cikada has left running for this home.
func (h *home) awaitDetached() {
	h.Helper()
	h.eventually("the detached processes to end", func() bool {
		lines, _ := filepath.Glob("/proc/[0-9]*/cmdline")
		return !slices.ContainsFunc(lines, func(path string) bool {
			line, _ := os.ReadFile(path)
			return strings.HasSuffix(string(line), "--home\x00"+h.path("~/.cikada")+"\x00")
		})
	})
}

// receiver is a webhook's far end. Its address has a secret, as real ones do.
type receiver struct {
	mutex  sync.Mutex
	status int
	tries  int
	taken  []string
	// stall, unless nil, keeps each request waiting until it is closed.
	stall chan struct{}
}

const webhookSecret = "T0K3N-of-the-webhook"

func (h *home) withWebhook(r *receiver) *receiver {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		var body struct{ Text string }
		_ = json.NewDecoder(request.Body).Decode(&body) // a wrong body shows as a missing text
		if r.stall != nil {
			<-r.stall
		}
		r.mutex.Lock()
		defer r.mutex.Unlock()
		if r.tries++; r.status != 0 {
			w.WriteHeader(r.status)
		} else {
			r.taken = append(r.taken, body.Text)
		}
	}))
	h.write("~/.cikada/config.toml", fmt.Sprintf("[webhook]\nurl = %q\n", server.URL+"/"+webhookSecret))
	h.Cleanup(func() {
		h.write("~/.cikada/config.toml", "")
		h.write("~/.cikada/outbox", "wake up")
		h.awaitDetached()
		server.Close()
	})
	return r
}

func (r *receiver) state() (tries int, taken string) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.tries, strings.Join(r.taken, "\n")
}

func (r *receiver) await(h *home, words string) (taken string) {
	h.Helper()
	h.eventually(words+" at the webhook", func() bool { _, taken = r.state(); return strings.Contains(taken, words) })
	return taken
}

// gatewayFaults are what is wrong with a stand-in for OpenClaw's gateway. The real one is in e2e.
type gatewayFaults struct {
	noPlugin, noHooks, starting bool
	build, version, token       string
}

// protectedWith protects a home whose gateway is a stand-in, and whose `openclaw` notes its arguments in ~/sent.
func protectedWith(t *testing.T, faults gatewayFaults) *home {
	t.Helper()
	h := newHome(t, files{"MEMORY.md": memory, "~/bin/openclaw": "#!/bin/sh\necho \"$@\" >> ~/sent\n", "~/sent": ""})
	h.must(os.Chmod(h.path("~/bin/openclaw"), 0o700))
	h.env = append(h.env, "PATH="+h.path("~/bin")+":/usr/bin:/bin")
	server := httptest.NewServer(h.standInGateway(faults))
	h.Cleanup(server.Close)
	h.write(hostConfig, fmt.Sprintf("{commands: {ownerAllowFrom: ['telegram:111']}, gateway: {port: %d, auth: {token: 'right'}}}", server.Listener.Addr().(*net.TCPAddr).Port))
	h.ok("protect", "openclaw", "--yes", "--no-sandbox") // which spares a self-test
	h.editSettings("sandbox = false", "sandbox = true")
	h.write(jobDatabase+"-wal", "")
	return h
}

func (h *home) standInGateway(faults gatewayFaults) http.Handler {
	mux := http.NewServeMux()
	reply := func(w http.ResponseWriter, status int, body object) {
		w.WriteHeader(status)
		_ = json.NewEncoder(w).Encode(body) // the caller sees a failure
	}
	mux.HandleFunc("/startupz", func(w http.ResponseWriter, _ *http.Request) {
		reply(w, http.StatusOK, object{"status": map[bool]string{true: "starting", false: "started"}[faults.starting]})
	})
	mux.HandleFunc("/cikada/presence", func(w http.ResponseWriter, r *http.Request) {
		if faults.noPlugin || faults.starting {
			http.NotFound(w, r)
			return
		}
		var settings struct{ Build, Binary string }
		h.decode(h.read(pluginFolder+"/settings.json"), &settings)
		reply(w, http.StatusOK, object{"plugin": "cikada", "details": object{"build": settings.Build + faults.build, "binary": settings.Binary, "version": "2026.9.6" + faults.version}})
	})
	mux.HandleFunc("/tools/invoke", func(w http.ResponseWriter, r *http.Request) {
		var call struct {
			Tool string
			Args object
		}
		body, _ := io.ReadAll(r.Body)
		switch h.decode(string(body), &call); {
		case r.Header.Get("Authorization") != "Bearer right"+faults.token:
			reply(w, http.StatusUnauthorized, nil)
		case faults.noHooks || faults.noPlugin:
			reply(w, http.StatusOK, object{"ok": true})
		default:
			reply(w, http.StatusForbidden, object{"error": object{"message": h.hook(object{"event": "before_tool", "tool": call.Tool, "params": call.Args}).Reason}})
		}
	})
	return mux
}

// outbox is what a plugin collects. With take, it reports the messages as delivered.
func (h *home) outbox(take bool) (said string, got answer) {
	h.Helper()
	var due struct {
		Messages []struct {
			Text    string
			Notices []int
		}
	}
	got = h.hook(object{"event": "outbox"})
	h.decode(got.Raw, &due)
	for _, message := range due.Messages {
		if said += message.Text; take {
			h.hook(object{"event": "outbox", "notices": message.Notices})
		}
	}
	return said, got
}
