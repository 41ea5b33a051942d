package web

import (
	"context"
	"errors"
	"net/http"
	"time"

	"cikada/internal/audit/finding"
	"cikada/internal/cik"
	"cikada/internal/erase"
	"cikada/internal/guard"
	"cikada/internal/skill"
	"cikada/internal/state"
)

const pageSize = 50

// What the page sends. All of it is in a body, since an address stays in a browser's history.
type (
	nothing struct{}
	byID    struct{ ID string }
	paging  struct {
		Skip   int
		Before int64
		Types  []string
	}
	place struct {
		Workspace, Name string
		Skip            int
	}
	search struct {
		Phrase string
		Skip   int
	}
	forgetting struct {
		Phrase string
		Erase  bool
	}
	point struct {
		ID   string
		Time time.Time
	}
	aboutSkill struct {
		Folder, Hash string
		Permissions  skill.Permissions
	}
)

// plain is call for work that needs no context.
func plain[In, Out any](setting guard.Setting, work func(*guard.Guard, In) (Out, error)) http.Handler {
	return call(setting, func(_ context.Context, g *guard.Guard, asked In) (Out, error) { return work(g, asked) })
}

func bare[Out any](setting guard.Setting, work func(*guard.Guard) (Out, error)) http.Handler {
	return plain(setting, func(g *guard.Guard, _ nothing) (Out, error) { return work(g) })
}

func withID[Out any](setting guard.Setting, work func(*guard.Guard, string) (Out, error)) http.Handler {
	return plain(setting, func(g *guard.Guard, asked byID) (none Out, err error) {
		if asked.ID == "" { // to guard that may mean the newest, which the owner has not seen
			return none, errors.New("the request names no id")
		}
		return work(g, asked.ID)
	})
}

func atPoint[Out any](setting guard.Setting, work func(*guard.Guard, guard.Point, []string) (Out, error)) http.Handler {
	return plain(setting, func(g *guard.Guard, asked point) (none Out, err error) {
		if asked.ID == "" && asked.Time.IsZero() {
			return none, errors.New("the request names no time or change")
		}
		return work(g, guard.Point{ID: asked.ID, Time: asked.Time}, nil)
	})
}

// calls lists all that the page can ask, by name.
func (d Desk) calls() map[string]http.Handler {
	s := d.Setting
	return map[string]http.Handler{
		"pulse":    bare(s, (*guard.Guard).Pulse),
		"overview": bare(s, d.overview),
		"pause":    bare(s, func(g *guard.Guard) (nothing, error) { return nothing{}, g.Pause() }),
		"resume":   bare(s, func(g *guard.Guard) (nothing, error) { return nothing{}, g.Resume() }),

		"holds":  plain(s, func(g *guard.Guard, p paging) (guard.Page[guard.HoldRow], error) { return g.HoldRows(p.Skip, pageSize) }),
		"hold":   withID(s, (*guard.Guard).HoldDetail),
		"decide": plain(s, decide),

		"attempts": plain(s, func(g *guard.Guard, p paging) (guard.Moments, error) { return g.Attempts(p.Before, pageSize) }),
		"trace":    withID(s, (*guard.Guard).Trace),

		"timeline": plain(s, func(g *guard.Guard, p paging) (guard.Moments, error) {
			return g.Timeline(p.Before, pageSize, p.Types...)
		}),
		"diff":            withID(s, (*guard.Guard).Diff),
		"undo":            withID(s, (*guard.Guard).Undo),
		"restore/preview": atPoint(s, (*guard.Guard).DiffSince),
		"restore":         atPoint(s, (*guard.Guard).Restore),

		"files": bare(s, (*guard.Guard).FileRows),
		"blame": plain(s, func(g *guard.Guard, p place) (guard.Page[state.Entry], error) {
			return g.BlamePage(p.Workspace, p.Name, p.Skip, pageSize)
		}),
		"search": plain(s, find),
		"trust":  withID(s, func(g *guard.Guard, id string) ([]state.Entry, error) { return g.Trust([]string{id}) }),
		"forget": call(s, d.forget),

		"skills": bare(s, (*guard.Guard).Skills),
		"skill/findings": call(s, func(ctx context.Context, g *guard.Guard, a aboutSkill) ([]finding.Finding, error) {
			return g.SkillFindings(ctx, a.Folder)
		}),
		"skill/pin":    plain(s, func(g *guard.Guard, a aboutSkill) (guard.Skill, error) { return g.PinShownSkill(a.Folder, a.Hash) }),
		"skill/allow":  plain(s, func(g *guard.Guard, a aboutSkill) (guard.Skill, error) { return g.AllowSkill(a.Folder, a.Permissions) }),
		"skill/revoke": plain(s, func(g *guard.Guard, a aboutSkill) (guard.Skill, error) { return g.RevokeSkill(a.Folder, a.Permissions) }),

		"grants":       bare(s, grants),
		"grant/add":    plain(s, d.addGrant),
		"grant/revoke": withID(s, func(g *guard.Guard, id string) (nothing, error) { return nothing{}, g.Revoke(id) }),

		"contacts":       bare(s, (*guard.Guard).Contacts),
		"contact/add":    plain(s, addContact),
		"contact/remove": plain(s, func(g *guard.Guard, c cik.Contact) (nothing, error) { return nothing{}, g.RemoveContact(c.Name) }),
	}
}

func find(g *guard.Guard, asked search) (none guard.Page[state.Entry], err error) {
	phrase, err := erase.NewPhrase(asked.Phrase)
	if err != nil {
		return none, err
	}
	return g.Search(phrase, asked.Skip, pageSize)
}
