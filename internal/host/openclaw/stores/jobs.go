package stores

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"cikada/internal/cik"
	"cikada/internal/json5"
)

const listJobs = "Try `openclaw cron list --all`"

type job struct {
	ID, Name, AgentID string
	// DeclarationKey is set for a job that OpenClaw or a plugin keeps as it declared it.
	DeclarationKey string
	Enabled        *bool
	Schedule       schedule
	Payload        struct {
		Kind, Message, Text, Cwd string
		Argv                     []string
		Env                      map[string]string
	}
	Delivery struct{ Mode, Channel, To string }
	Trigger  struct{ Script string }

	// notes are added to its prompt, and path is where it is stored.
	notes, path string
}

func (j job) isOff() bool { return j.Enabled != nil && !*j.Enabled }

type schedule struct {
	Kind, Expr, TZ, At string
	AtMs, EveryMs      float64
}

func (s schedule) String() string {
	switch {
	case s.Kind == "on-exit" || s.Kind == "stream":
		return "runs a command and waits for its " + map[string]string{"on-exit": "end", "stream": "output"}[s.Kind]
	case s.Expr != "":
		return strings.TrimSpace("cron " + s.Expr + " " + s.TZ)
	case s.EveryMs > 0:
		every := (time.Duration(s.EveryMs) * time.Millisecond).String()
		return "every " + strings.NewReplacer("h0m0s", "h", "m0s", "m").Replace(every)
	case s.At != "":
		return "once at " + s.At
	case s.AtMs > 0:
		return "once at " + time.UnixMilli(int64(s.AtMs)).UTC().Format(time.RFC3339)
	}
	return "on an unknown schedule " + strconv.Quote(s.Kind)
}

// action shows no command line, since keys of any shape are passed there.
func (v *inventory) action(j job) string {
	switch j.Payload.Kind {
	case "command":
		return "runs a command"
	case "script":
		return "runs a script"
	case "heartbeat":
		return "wakes the agent"
	case "agentTurn", "systemEvent":
		return "tells the agent: " + v.excerpt(cmp.Or(j.Payload.Message, j.Payload.Text))
	}
	return "does something of the unknown kind " + strconv.Quote(j.Payload.Kind)
}

// addJob takes from known what the definition leaves out. A definition that cannot be read is still listed.
func (v *inventory) addJob(path string, definition []byte, known job) {
	j := known
	err := json.Unmarshal(definition, &j)
	item := cik.Item{Dimension: cik.Capability, Type: "job", Name: cmp.Or(j.Name, j.ID), Agent: cmp.Or(j.AgentID, known.AgentID), Path: path}
	if err != nil {
		v.add(item, "unreadable")
		v.report("job "+item.Name, path, listJobs, err)
		return
	}
	j.path = path
	v.jobs = append(v.jobs, j)
	var condition string
	if j.Trigger.Script != "" {
		condition = "runs a script to decide"
	}
	v.add(item, j.Schedule.String(), offIf(j.isOff()), condition, v.action(j))
}

func (v *inventory) addJobs(ctx context.Context) {
	if d := v.stateDatabase(); mayExist(d.path) {
		v.report("cron jobs", d.path, listJobs, d.read(ctx, func(c connection) error {
			if present, err := c.expect("cron_jobs", stateSchema); !present {
				return err
			}
			err := c.each(func(row []string) error {
				v.addJob(d.path, []byte(row[0]), job{ID: row[1], Name: row[2], AgentID: row[3], Enabled: new(row[4] != "0")})
				return nil
			}, "SELECT job_json, job_id, name, agent_id, enabled FROM cron_jobs ORDER BY name, job_id")
			if err != nil || !c.has("cron_job_scratch") {
				return err
			}
			return v.addChecklists(c, d.path)
		}))
	}
	if mayExist(v.CronFile) {
		v.report("cron jobs", v.CronFile, listJobs, v.addJobFile())
	}
}

// addChecklists lists the notes that OpenClaw adds to a job's prompt. The heartbeat's took the place of HEARTBEAT.md.
func (v *inventory) addChecklists(c connection, path string) error {
	return c.each(func(row []string) error {
		name := "notes of " + row[0]
		if row[1] == "heartbeat" {
			name = "checklist"
		}
		if i := slices.IndexFunc(v.jobs, func(j job) bool { return j.ID == row[4] }); i >= 0 {
			v.jobs[i].notes = row[3]
		}
		v.add(cik.Item{Dimension: cik.Identity, Type: "heartbeat", Name: name, Agent: row[2], Path: path}, v.excerpt(row[3]))
		return nil
	}, `SELECT name, payload_kind, agent_id, content, job_id FROM cron_job_scratch JOIN cron_jobs USING (store_key, job_id)
		WHERE trim(content) != '' ORDER BY name`)
}

func (v *inventory) addJobFile() error {
	data, err := os.ReadFile(v.CronFile)
	if err != nil {
		return err
	}
	value, err := json5.Decode(data)
	if err != nil {
		return err
	}
	if members, ok := value.(map[string]any); ok {
		value = members["jobs"]
	}
	jobs, ok := value.([]any)
	if !ok {
		return errors.New("it has no list of jobs")
	}
	for n, j := range jobs {
		definition, err := json.Marshal(j)
		if err != nil {
			return err
		}
		v.addJob(v.CronFile, definition, job{ID: fmt.Sprintf("number %d", n+1)})
	}
	return nil
}

// addIntents lists the standing intents that can still fire.
func (v *inventory) addIntents(ctx context.Context) {
	for _, d := range v.agentDatabases(ctx) {
		v.report("standing intents", d.path, "Ask the agent to list them", d.read(ctx, func(c connection) error {
			if present, err := c.expect("standing_intents", agentSchema); !present {
				return err
			}
			return c.each(func(row []string) error {
				var keywords []string
				if json.Unmarshal([]byte(row[1]), &keywords) != nil {
					keywords = []string{row[1]}
				}
				v.intents = append(v.intents, row[0])
				v.add(cik.Item{Dimension: cik.Identity, Type: "intent", Name: row[0], Agent: d.agent, Path: d.path},
					"on "+v.excerpt(strings.Join(keywords, ", ")), "fired "+row[2]+" of "+row[3]+" times", "until "+row[4])
				return nil
			}, `SELECT description, trigger_keywords, fire_count, max_fires, date(expires_at / 1000, 'unixepoch') FROM standing_intents
				WHERE status NOT IN ('done', 'cancelled', 'expired') AND expires_at > ? ORDER BY created_at`, time.Now().UnixMilli())
		}))
	}
}
