package cli

import (
	"math"
	"strconv"
	"strings"
	"time"

	"cikada/internal/guard"
)

const whenHelp = `a time (today, yesterday, "2026-05-03 14:00", or RFC 3339), an age (30m, 2h, 3d, 1w) or the id of a change`

// parsePoint takes what is no time for the id of a change. A time without a zone is local.
func parsePoint(typed string, now time.Time) guard.Point {
	typed = strings.TrimSpace(typed)
	for _, layout := range []string{time.RFC3339, time.DateTime, "2006-01-02 15:04", "2006-01-02T15:04:05", "2006-01-02T15:04", time.DateOnly} {
		if at, err := time.ParseInLocation(layout, typed, time.Local); err == nil {
			return guard.Point{Time: at}
		}
	}
	if back, isDay := map[string]int{"today": 0, "yesterday": 1}[strings.ToLower(typed)]; isDay {
		return guard.Point{Time: time.Date(now.Year(), now.Month(), now.Day()-back, 0, 0, 0, 0, time.Local)}
	}
	// An id has six characters and none of these digits, and could be "23456d".
	const idLength = 6
	if age, isAge := parseAge(typed); isAge && (len(typed) != idLength || strings.ContainsAny(typed, "0189")) {
		return guard.Point{Time: now.Add(-age)}
	}
	return guard.Point{ID: typed}
}

func showTime(at time.Time) string { return at.Local().Format(time.DateTime) }

const day = 24 * time.Hour

// parseAge reads a number with a unit, such as 90m, 3d or 1w.
func parseAge(typed string) (time.Duration, bool) {
	for suffix, unit := range map[string]time.Duration{"d": day, "w": 7 * day} {
		number, hasUnit := strings.CutSuffix(typed, suffix)
		if count, err := strconv.ParseUint(number, 10, 32); err == nil && hasUnit {
			return time.Duration(count) * unit, count <= uint64(math.MaxInt64/unit)
		}
	}
	age, err := time.ParseDuration(typed)
	return age, err == nil && age >= 0
}

// parseLength reads a length of time above zero, such as "week", 3d or 90m.
func parseLength(typed string) (time.Duration, bool) {
	if named, isNamed := map[string]time.Duration{"hour": time.Hour, "day": day, "week": 7 * day, "month": 30 * day, "year": 365 * day}[typed]; isNamed {
		return named, true
	}
	length, isAge := parseAge(typed)
	return length, isAge && length >= time.Second
}
