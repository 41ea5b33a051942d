package guard

import (
	"io/fs"
	"path/filepath"
	"slices"
	"time"

	"cikada/internal/cik"
	"cikada/internal/ledger"
	"cikada/internal/realpath"
	"cikada/internal/sandbox"
	"cikada/internal/zone"
)

// madeMark has the latest makings, oldest first.
const madeMark = "made files"

// making is where and when one command made files. A file there whose last change falls in that time is
// the agent's own: whatever the owner does to it later moves that time. Its JSON names are part of the ledger's format.
type making struct {
	From  int64    `json:"from"`
	Until int64    `json:"until"`
	Roots []string `json:"roots"`
}

// makingBook is what a session knows of the files that the agent made.
type makingBook struct {
	began time.Time
	roots map[string]bool
	// closed means that the command took one of the owner's files away, which may live on in what it made.
	closed  bool
	earlier []making
	// moved has the old and new path of each folder that the command renamed.
	moved [][2]string
}

func earlierMakings(tx *ledger.Tx) (all []making) {
	tx.Mark(madeMark, &all)
	return all
}

// rootName keeps paths out of the mark, and the mark small.
func (g *Guard) rootName(path string) string { return g.ledger.Box.Sign("made", path)[:12] }

// isAgentsOwn reports whether an earlier command cloned, unpacked or generated a file as it is now.
func (s scene) isAgentsOwn(earlier []making, path string, info fs.FileInfo) bool {
	changed := changeTime(info)
	for _, one := range earlier {
		for root := path; one.From <= changed && changed <= one.Until && root != "/"; root = filepath.Dir(root) {
			if slices.Contains(one.Roots, s.rootName(root)) {
				_, inSkill := s.zones.SkillOf(path)
				return !inSkill && !s.isState(path)
			}
		}
	}
	return false
}

// madeEarlier is never true for a guest or a skill's script, which have no business with the agent's other files.
func (s *session) madeEarlier(path string, info fs.FileInfo) bool {
	if s.files.context == nil {
		s.fileContext()
	}
	return s.ticket.Skill == "" && s.ticket.By.Origin != cik.Guest && s.isAgentsOwn(s.files.made.earlier, path, info)
}

// noteMaking is told of a change before it is made.
func (s *session) noteMaking(change sandbox.Change) {
	const mostRoots = 1000
	made := &s.files.made
	isOwners := func(path string, file *sandbox.File) bool {
		return file != nil && !s.isFresh(file) && s.worth(path) == zone.Owned && !s.madeEarlier(path, file.Info)
	}
	switch {
	// A folder that was there before is no root: the owner may have edited files in it, and a new mode or time would make those the agent's.
	case made.closed, change.Old != nil && change.Old.Info.IsDir() && change.Op != sandbox.Rename:
	case isOwners(change.Path, change.Old):
		made.closed = change.Op == sandbox.Remove || change.Op == sandbox.Rename
	case change.Op == sandbox.Rename && isOwners(change.From, change.Source),
		change.Op == sandbox.Rename && change.Source.Info.IsDir() && !s.isFresh(change.Source) && s.worth(change.From) == zone.Owned:
		made.closed = true
	case change.Op != sandbox.Remove && len(made.roots) < mostRoots:
		for root := change.Path; root != "/"; root = filepath.Dir(root) {
			if made.roots[root] {
				return
			}
		}
		if s.worth(change.Path) == zone.Owned {
			made.roots[change.Path] = true
		}
	}
}

// noteMovedFolder lets the agent's files stay its own under their folder's new name.
func (s *session) noteMovedFolder(from, to string) {
	s.fileContext()
	if made := &s.files.made; s.followFolder(made.earlier, from, to) {
		made.moved = append(made.moved, [2]string{from, to})
	}
}

// followFolder gives the makings that cover a folder its new path too, and reports whether there were any.
func (g *Guard) followFolder(all []making, from, to string) (followed bool) {
	for root := from; root != "/"; root = filepath.Dir(root) {
		name := g.rootName(root)
		for i, one := range all {
			if slices.Contains(one.Roots, name) && !realpath.Within(to, root) && !slices.Contains(one.Roots, g.rootName(to)) {
				all[i].Roots, followed = append(all[i].Roots, g.rootName(to)), true
			}
		}
	}
	return followed
}

// bookMaking leaves out a long command and its background children, since the owner may have worked there meanwhile.
func (s *session) bookMaking(tx *ledger.Tx) {
	const longest, clockTick, mostKept = 30 * time.Minute, 10 * time.Millisecond, 1500
	made := &s.files.made
	if len(made.moved) > 0 {
		all := earlierMakings(tx)
		for _, move := range made.moved {
			s.followFolder(all, move[0], move[1])
		}
		made.moved = nil
		tx.SetMark(madeMark, all)
	}
	if made.closed || len(made.roots) == 0 || time.Since(made.began) > longest || s.ticket.By.Trigger == cik.FromTerminal {
		return
	}
	made.closed = true
	latest := making{From: made.began.Add(-clockTick).UnixNano(), Until: time.Now().UnixNano()}
	for root := range made.roots {
		latest.Roots = append(latest.Roots, s.rootName(root))
	}
	all, first := append(earlierMakings(tx), latest), 0
	for i, size := len(all)-1, 0; i >= 0 && size <= mostKept; i-- {
		first, size = i, size+len(all[i].Roots)+2
	}
	tx.SetMark(madeMark, all[first:])
}
