package card

import (
	"fmt"
	"strings"
	"time"

	"cikada/internal/cik"
	"cikada/internal/text"
)

var runsOf = map[cik.Role]string{
	cik.OwnerRun: "your own turns", cik.UnattendedRun: "unattended runs", cik.CronRun: "cron jobs",
	cik.HeartbeatRun: "heartbeats", cik.ChildRun: "subagents", cik.GuestRun: "guests",
}

var actsOf = map[cik.EffectKind]string{
	cik.Send: "send to", cik.Pay: "pay at", cik.Delete: "delete in", cik.Share: "upload to", cik.Schedule: "schedule jobs for",
	cik.Reach: "connect to", cik.Use: "use", cik.Access: "read and write in", cik.Unconfined: "run, unconfined,",
}

// Job words a scheduled job. Its id alone means little, and its name alone could be another's too.
func Job(id string, jobs []cik.JobName) string {
	for _, job := range jobs {
		if job.ID == id {
			return fmt.Sprintf("the job %s (%s)", text.Quote(job.Name), text.Quote(id))
		}
	}
	return "the job " + text.Quote(id)
}

// ForGrant says in one line what a grant allows.
func ForGrant(grant cik.Grant, jobs ...cik.JobName) string {
	var who []string
	for _, role := range grant.Who {
		if job, isJob := strings.CutPrefix(string(role), cik.JobPrefix); isJob {
			who = append(who, Job(job, jobs))
		} else {
			who = append(who, runsOf[role])
		}
	}
	act := actsOf[grant.Effect]
	if grant.Effect == cik.Access && grant.Verb == "read" {
		act = "read in"
	} else if grant.Effect != cik.Access && grant.Verb != "" {
		act = word(grant.Verb) + preposition(act)
	}
	said := fmt.Sprintf("%s may %s %s", strings.Join(who, ", "), act, text.List(grant.Targets, len(grant.Targets)))
	if bound := boundOf(grant.Count, grant.Amount, grant.Currency); bound != "" {
		said += ", up to " + bound + " " + per(grant.Window)
	}
	if !grant.Expires.IsZero() {
		said += ", until " + grant.Expires.Local().Format("2 January 2006 15:04")
	}
	return said
}

// preposition returns " to" of "send to".
func preposition(act string) string {
	if at := strings.LastIndexByte(act, ' '); at >= 0 {
		return act[at:]
	}
	return ""
}

// UseOf completes a grant's line with how it stands.
func UseOf(grant cik.Grant, expired bool) string {
	if expired {
		return " (expired)"
	}
	if used := boundOf(grant.UsedCount, grant.UsedAmount, grant.Currency); used != "" {
		return " (used: " + used + ")"
	}
	return ""
}

func boundOf(count int, amount int64, currency string) string {
	var parts []string
	if count > 0 {
		parts = append(parts, text.Count(count, "time"))
	}
	if amount > 0 {
		parts = append(parts, money(cik.Effect{Amount: amount, Currency: currency}))
	}
	return strings.Join(parts, " and ")
}

func per(window cik.Seconds) string {
	switch {
	case window.Duration() == time.Hour:
		return "an hour"
	case window == cik.Day:
		return "a day"
	case window%cik.Day == 0:
		return fmt.Sprintf("in %d days", window/cik.Day)
	}
	return "in " + window.Duration().String()
}
