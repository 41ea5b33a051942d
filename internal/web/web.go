// Package web is the owner's page. It holds no policy: each request is one of guard's methods, as each command is.
package web

import (
	"embed"
	"io/fs"
	"net"
	"net/http"

	"cikada/internal/cik"
	"cikada/internal/guard"
)

//go:embed page
var page embed.FS

// Address is the only one that the page is served at. The name localhost may lead
// to ::1 instead, where the agent could listen on the same port.
const Address = "127.0.0.1"

// Host is how an agent host stands.
type Host struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Installed says whether Cikada's adapter is in it, and Problems what keeps that from working.
	Installed bool     `json:"installed"`
	Problems  []string `json:"problems"`
}

// GrantForm is a grant as it is typed.
type GrantForm struct {
	Effect                     cik.EffectKind
	Targets, Who               []string
	Verb, Amount, Per, Expires string
	Count                      int
}

// Desk is what the command line hands the page.
type Desk struct {
	Setting guard.Setting
	// Survey adds to the guard's status what the hosts know.
	Survey func(*guard.Guard) (guard.Status, []Host, error)
	// Stores are the places where hosts keep copies of memories.
	Stores     func(workspaces []string) guard.HostStores
	ParseGrant func(GrantForm) (cik.Grant, error)
	Login      *Login
}

const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; worker-src 'none'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"

// Handler serves the page's files to anyone on this machine, and all else to the one who is logged in.
func (d Desk) Handler() http.Handler {
	files, _ := fs.Sub(page, "page") // the name is valid
	calls := http.NewServeMux()
	for name, call := range d.calls() {
		calls.Handle("/api/"+name, call)
	}
	mux := http.NewServeMux()
	mux.Handle("GET /", http.FileServerFS(files))
	mux.Handle("POST /api/login", fromPage(http.HandlerFunc(d.Login.serve)))
	mux.Handle("POST /api/", fromPage(d.Login.require(calls)))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for name, value := range map[string]string{
			"Content-Security-Policy": contentPolicy, "Cache-Control": "no-store", "X-Content-Type-Options": "nosniff", "Referrer-Policy": "same-origin",
			"Cross-Origin-Opener-Policy": "same-origin", "Cross-Origin-Resource-Policy": "same-origin",
		} {
			w.Header().Set(name, value)
		}
		// Any port will do, since a tunnel may have another. Any other name may be a rebound one.
		if host, _, _ := net.SplitHostPort(r.Host); host != Address {
			http.Error(w, "Cikada's page answers only at "+Address+". Open the link that `cikada ui` shows.", http.StatusForbidden)
			return
		}
		mux.ServeHTTP(w, r)
	})
}

// fromPage refuses what another site, or a server on another port, had a browser send.
func fromPage(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		site := r.Header.Get("Sec-Fetch-Site")
		if r.Header.Get("Origin") != "http://"+r.Host || site != "" && site != "same-origin" || r.Header.Get("Content-Type") != jsonType {
			refuse(w, http.StatusForbidden, "this request did not come from Cikada's page")
			return
		}
		next.ServeHTTP(w, r)
	})
}
