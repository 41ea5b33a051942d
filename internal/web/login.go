package web

import (
	"crypto/rand"
	"crypto/subtle"
	"net/http"
	"strings"
	"sync"
	"time"
)

// How long a link waits to be opened, and a login lasts.
const (
	LinkLife    = 5 * time.Minute
	sessionLife = 12 * time.Hour
)

// Login lets one browser tab in. Its secrets are in memory alone, here and in that tab. A cookie
// would go to the agent's servers on other ports, and a browser's storage is a file that the agent may read.
type Login struct {
	// Tell gets a line for the owner's terminal.
	Tell func(line string)

	mutex sync.Mutex
	// code is in the link that waits, and spent was in the one that began the session.
	code, spent, session secret
}

type secret struct {
	value   string
	expires time.Time
}

func newSecret(life time.Duration) secret {
	// The wall clock goes on while the machine sleeps.
	return secret{rand.Text(), time.Now().Round(0).Add(life)}
}

func (s secret) is(given string) bool {
	return subtle.ConstantTimeCompare([]byte(given), []byte(s.value)) == 1 && time.Now().Before(s.expires)
}

// NewLink returns a link that logs in once, in place of any that waits. A browser sends its fragment to no server.
func (l *Login) NewLink(server string) string {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.code = newSecret(LinkLife)
	return "http://" + server + "/#login=" + l.code.value
}

// redeem ends the session when its link comes again, since the first to use it may not have been the owner.
func (l *Login) redeem(code string) (session, news string) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	switch {
	case l.code.is(code):
		l.session = newSecret(sessionLife)
		l.code, l.spent = secret{}, secret{code, l.session.expires}
		return l.session.value, "A browser has logged in. If that was not you, press Ctrl-C."
	case l.spent.is(code):
		l.session, l.spent = secret{}, secret{}
		return "", "The link was opened a second time, so its login has ended. Press Enter for a new link."
	}
	return "", ""
}

func (l *Login) serve(w http.ResponseWriter, r *http.Request) {
	var asked struct{ Code string }
	if !decode(w, r, &asked) {
		return
	}
	session, news := l.redeem(asked.Code)
	if news != "" {
		l.Tell(news)
	}
	if session == "" {
		refuse(w, http.StatusUnauthorized, "this link has been used or has expired")
		return
	}
	reply(w, http.StatusOK, map[string]string{"session": session})
}

// require wants the session in a header, which no browser adds by itself. So it is the CSRF token too.
func (l *Login) require(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		l.mutex.Lock()
		session := l.session
		l.mutex.Unlock()
		if given, isBearer := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer "); !isBearer || !session.is(given) {
			refuse(w, http.StatusUnauthorized, "this tab is not logged in")
			return
		}
		next.ServeHTTP(w, r)
	})
}
