package web

import (
	"maps"
	"slices"
	"time"
)

// CallNames lets a test try every call, later ones too.
func (d Desk) CallNames() []string { return slices.Sorted(maps.Keys(d.calls())) }

// Age moves the login's secrets towards their end.
func (l *Login) Age(by time.Duration) {
	l.code.expires, l.session.expires = l.code.expires.Add(-by), l.session.expires.Add(-by)
}
