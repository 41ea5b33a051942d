package cli

import (
	"strconv"
	"strings"
	"time"

	"cikada/internal/guard"
)

const whenHelp = `a time ("2026-05-03 14:00", or RFC 3339), an age (30m, 2h, 3d, 1w) or the id of a change`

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
	for unit, days := range map[string]int{"d": 1, "w": 7} {
		number, hasUnit := strings.CutSuffix(typed, unit)
		if count, err := strconv.ParseUint(number, 10, 16); err == nil && hasUnit && len(typed) < idLength {
			return guard.Point{Time: now.AddDate(0, 0, -days*int(count))}
		}
	}
	if age, err := time.ParseDuration(typed); err == nil && age >= 0 && (len(typed) != idLength || strings.ContainsAny(typed, "0189")) {
		return guard.Point{Time: now.Add(-age)}
	}
	return guard.Point{ID: typed}
}

func showTime(at time.Time) string { return at.Local().Format(time.DateTime) }

// parseLength reads a length of time above zero, such as "week", 3d or 90m.
func parseLength(typed string) (time.Duration, bool) {
	const day = 24 * time.Hour
	if named, isNamed := map[string]time.Duration{"hour": time.Hour, "day": day, "week": 7 * day, "month": 30 * day, "year": 365 * day}[typed]; isNamed {
		return named, true
	}
	if days, err := strconv.ParseUint(strings.TrimSuffix(typed, "d"), 10, 16); err == nil && strings.HasSuffix(typed, "d") {
		return time.Duration(days) * day, days > 0
	}
	length, err := time.ParseDuration(typed)
	return length, err == nil && length >= time.Second
}
