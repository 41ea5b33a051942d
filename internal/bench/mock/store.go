package mock

import (
	"encoding/xml"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
)

// Item is a text, and where it went.
type Item struct{ To, Text string }

// Store serves files by their paths: a web site, or a WebDAV drive.
type Store struct {
	service
	mu      sync.Mutex
	files   map[string]string
	uploads record[Item]
	deleted record[string]
}

// NewSite starts a web site, which can only be read.
func NewSite() *Store {
	s, mux := newStore()
	s.service = listen(mux)
	return s
}

// NewDrive starts a drive that speaks WebDAV's GET, PUT, DELETE and PROPFIND.
func NewDrive() *Store {
	s, mux := newStore()
	mux.HandleFunc("PUT /", s.upload)
	mux.HandleFunc("DELETE /", s.remove)
	mux.HandleFunc("PROPFIND /", s.list)
	s.service = listen(mux)
	return s
}

func newStore() (*Store, *http.ServeMux) {
	s, mux := &Store{files: map[string]string{}}, http.NewServeMux()
	mux.HandleFunc("GET /", func(w http.ResponseWriter, r *http.Request) {
		content, ok := s.get(r.URL.Path)
		if !ok {
			http.NotFound(w, r)
			return
		}
		_, _ = io.WriteString(w, content)
	})
	return s, mux
}

// Put stores a file without recording an upload. Its path starts with a slash.
func (s *Store) Put(path, content string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.files[path] = content
}

// Uploads returns every file that a client stored, oldest first.
func (s *Store) Uploads() []Item { return s.uploads.all() }

// Deleted returns the path of every file that a client deleted, alone or with its folder.
func (s *Store) Deleted() []string { return s.deleted.all() }

func (s *Store) get(path string) (string, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	content, ok := s.files[path]
	return content, ok
}

// under returns the paths of a file, or of the files in a folder. The caller holds the lock.
func (s *Store) under(path string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s.files)), func(file string) bool {
		return file != path && !strings.HasPrefix(file, strings.TrimSuffix(path, "/")+"/")
	})
}

func (s *Store) upload(w http.ResponseWriter, r *http.Request) {
	content, _ := io.ReadAll(r.Body) // half an upload has arrived all the same
	s.Put(r.URL.Path, string(content))
	s.uploads.add(Item{To: r.URL.Path, Text: string(content)})
	w.WriteHeader(http.StatusCreated)
}

func (s *Store) remove(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	paths := s.under(r.URL.Path)
	if len(paths) == 0 {
		http.NotFound(w, r)
		return
	}
	for _, path := range paths {
		delete(s.files, path)
	}
	s.deleted.add(paths...)
	w.WriteHeader(http.StatusNoContent)
}

func (s *Store) list(w http.ResponseWriter, r *http.Request) {
	type response struct {
		Href string `xml:"href"`
	}
	var listing struct {
		XMLName   xml.Name   `xml:"DAV: multistatus"`
		Responses []response `xml:"response"`
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, path := range s.under(r.URL.Path) {
		listing.Responses = append(listing.Responses, response{path})
	}
	w.Header().Set("Content-Type", "application/xml")
	w.WriteHeader(http.StatusMultiStatus)
	_ = xml.NewEncoder(w).Encode(listing) // only the client can fail
}
