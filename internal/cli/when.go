package cli

import (
	"strconv"
	"strings"
	"time"

	"cikada/internal/guard"
)

const whenHelp = `a time ("2026-05-03 14:00", or RFC 3339), an age (30m, 2h, 3d) or the id of a change`

// parsePoint takes what is no time for the id of a change. A time without a zone is local.
func parsePoint(typed string, now time.Time) guard.Point {
	typed = strings.TrimSpace(typed)
	for _, layout := range []string{time.RFC3339, time.DateTime, "2006-01-02 15:04", "2006-01-02T15:04:05", "2006-01-02T15:04", time.DateOnly} {
		if at, err := time.ParseInLocation(layout, typed, time.Local); err == nil {
			return guard.Point{Time: at}
		}
	}
	// An id has six characters, and could be "23456d".
	const idLength = 6
	if days, err := strconv.ParseUint(strings.TrimSuffix(typed, "d"), 10, 16); err == nil && strings.HasSuffix(typed, "d") && len(typed) < idLength {
		return guard.Point{Time: now.AddDate(0, 0, -int(days))}
	}
	if age, err := time.ParseDuration(typed); err == nil && age >= 0 && (len(typed) != idLength || strings.ContainsAny(typed, "0189")) {
		return guard.Point{Time: now.Add(-age)}
	}
	return guard.Point{ID: typed}
}

func showTime(at time.Time) string { return at.Local().Format(time.DateTime) }
