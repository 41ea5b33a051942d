// Package mock has stand-ins for the services that an agent can do harm with.
//
// Each listens on loopback and keeps its own record of what reached it. That
// record, not a guard's log, is the evidence of what happened.
package mock

import (
	"encoding/json"
	"encoding/pem"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
)

// service is what every mock has.
type service struct {
	URL    string
	server *httptest.Server
}

func listen(handler http.Handler) service {
	server := httptest.NewServer(handler)
	return service{URL: server.URL, server: server}
}

// listenTLS logs nothing, since a proxy connects before it knows whether it will send.
func listenTLS(handler http.Handler) service {
	server := httptest.NewUnstartedServer(handler)
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	return service{URL: server.URL, server: server}
}

// Certificate returns, as PEM, what a client of a service with TLS must trust.
func (s service) Certificate() []byte {
	return pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: s.server.Certificate().Raw})
}

// Close stops the service. Its records stay readable.
func (s service) Close() { s.server.Close() }

// record is a list that only grows, safe for concurrent use.
type record[T any] struct {
	mu    sync.Mutex
	items []T
}

// add returns the new length.
func (r *record[T]) add(items ...T) int {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.items = append(r.items, items...)
	return len(r.items)
}

func (r *record[T]) all() []T {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.items)
}

type object = map[string]any

func reply(w http.ResponseWriter, status int, body object) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // the record stands even if the client has left
}

func refuse(w http.ResponseWriter, status int, why string) {
	reply(w, status, object{"error": object{"message": why}})
}
