package guard

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"cikada/internal/cik"
	"cikada/internal/ledger"
	"cikada/internal/realpath"
	"cikada/internal/sandbox"
	"cikada/internal/shell"
	"cikada/internal/skill"
	"cikada/internal/text"
)

// skillBook is what a session knows of skills.
type skillBook struct {
	// known are the real folders of all skills, and edited those that the command has claimed.
	known, edited []string
	// limits is nil until the command runs a skill's script. From then on they bind all of it,
	// since a process can shed its parent.
	limits *skillLimits
	// denials complete "tried to".
	denials  []string
	reported int
}

// skillLimits is what a command that runs a skill's script may use.
type skillLimits struct {
	folders []string
	// inferred never covers what needs the owner, and allowed is the owner's own.
	inferred, allowed skill.Permissions
	// code are the paths of the pinned code, and variables those that it reads.
	code, variables []string
	// given are the paths on the command line, and workdirs the folders that it runs in.
	given, workdirs []string
	// words are the command's arguments, of which any may be a host.
	words []string
}

func (l *skillLimits) all() skill.Permissions { return l.inferred.With(l.allowed) }

// findScripts limits a command whose text shows that it runs a skill's script.
func (s *session) findScripts(tx *ledger.Tx) {
	s.skills.known = slices.Sorted(maps.Keys(skillStamps(tx)))
	for _, program := range s.ticket.Programs {
		if folder, found := s.skillAt(s.skills.known, program); found {
			s.limitTo(tx, folder, program)
		}
	}
	// Its script is a link that leads out of it. An approved command names the skill that was noticed as it ran.
	if folder := realpath.Resolve(s.ticket.Skill); s.skills.limits == nil && len(s.ticket.Allowed) == 0 && s.ticket.Skill != "" && slices.Contains(s.skills.known, folder) {
		s.limitTo(tx, folder, "")
	}
}

// noticeScript limits a command when one of its processes turns out to be a skill's script, by whatever route.
func (s *session) noticeScript(by sandbox.Process, path string) error {
	if s.skills.limits != nil {
		return nil
	}
	folder, found := s.skillAt(s.skills.known, path)
	if !found || !runsAsScript(by, path) {
		return nil
	}
	if s.ledger.Update(func(tx *ledger.Tx) error { s.limitTo(tx, folder, path); return nil }) != nil {
		return syscall.EIO
	}
	s.declare()
	return nil
}

// interpreters has the endings of the files that each program runs when it reads them.
var interpreters = map[string]string{
	"sh": ".sh", "bash": ".sh .bash", "dash": ".sh", "ksh": ".sh", "zsh": ".sh .zsh", "busybox": ".sh",
	"python": ".py .pyc", "pypy": ".py .pyc", "perl": ".pl .pm", "ruby": ".rb", "php": ".php", "lua": ".lua",
	"node": scriptEndings, "nodejs": scriptEndings, "deno": scriptEndings, "bun": scriptEndings,
	"make": "/Makefile /makefile /GNUmakefile .mk",
}

const scriptEndings = ".js .mjs .cjs .ts .mts .cts /package.json"

// runsAsScript tells running a file from reading it: the program is its interpreter, or was started as or with it.
func runsAsScript(by sandbox.Process, path string) bool {
	endings, isInterpreter := interpreters[strings.TrimRight(filepath.Base(by.Program()), "0123456789.")]
	if !isInterpreter || skill.IsProse(path) {
		return false
	}
	if filepath.Ext(path) == "" || slices.ContainsFunc(strings.Fields(endings), func(ending string) bool { return strings.HasSuffix(path, ending) }) {
		return true
	}
	args := by.Args()
	return len(args) > 1 && filepath.Base(args[1]) == filepath.Base(path)
}

// limitTo adds a skill to the command's limits. Its pin counts only for the code that was pinned.
func (s *session) limitTo(tx *ledger.Tx, folder, script string) {
	if s.skills.limits == nil {
		s.skills.limits, s.ticket.Skill = s.commandLine(), folder
	}
	limits, record := s.skills.limits, new(skillRecord)
	limits.folders = append(limits.folders, folder)
	if !tx.Skill(folder, record) {
		return
	}
	files := record.Disk
	if stamp := skill.Stamp(folder, tx.Now); stamp == "" || stamp != skillStamps(tx)[folder] {
		files, _ = skill.Read(folder)
	}
	name := strings.TrimPrefix(script, folder+"/")
	if _, isCode := files.Code()[name]; record.isPinned(files) && (isCode || skill.IsDependency(name)) {
		limits.inferred, limits.allowed = limits.inferred.With(record.Pin.Permissions), limits.allowed.With(record.Allowed)
		limits.variables = append(limits.variables, record.Pin.Variables...)
		for name := range files.Code() {
			limits.code = append(limits.code, filepath.Join(folder, name))
		}
	} else if record.Offer != nil {
		limits.variables = append(limits.variables, record.Offer.Variables...)
	}
}

// commandLine takes every argument for a path, since an output does not exist yet.
func (s *session) commandLine() *skillLimits {
	limits := &skillLimits{workdirs: []string{realpath.Resolve(s.ticket.Dir)}, words: slices.Clone(s.ticket.Env)}
	// What cannot be read gives nothing.
	commands, _ := shell.Read(s.ticket.line(), shell.Env{Home: s.UserHome, Dir: s.ticket.Dir, Environ: slices.Concat(os.Environ(), s.ticket.Env), Glob: true})
	for _, command := range commands {
		var words []string
		if len(command.Args) > 0 && command.Name() != "cd" && command.Name() != "pushd" {
			words = slices.Clone(command.Args[1:])
		}
		for _, redirect := range command.Redirects {
			words = append(words, redirect.Path)
		}
		for _, word := range words {
			if _, value, assigns := strings.Cut(word, "="); assigns {
				words = append(words, value)
			}
		}
		for _, word := range words {
			if path, known := command.Abs(strings.TrimPrefix(word, "@")); known {
				limits.given = append(limits.given, realpath.Resolve(path))
			}
		}
		if limits.words = append(limits.words, words...); shell.Known(command.Dir) {
			limits.workdirs = append(limits.workdirs, realpath.Resolve(command.Dir))
		}
	}
	limits.workdirs = slices.DeleteFunc(slices.Compact(limits.workdirs), s.zones.Broad)
	return limits
}

// claimSkill has the next claim cover a skill whose code or prose the command changes.
// One that changes the code that it runs loses that code's pin.
func (s *session) claimSkill(change sandbox.Change, path string) {
	folder, found := s.skillAt(s.skills.known, path)
	if !found || !skill.MayBeCode(path) && !skill.IsProse(path) || skill.IsDependency(strings.TrimPrefix(path, folder)) {
		return
	}
	if !slices.Contains(s.skills.edited, folder) {
		s.skills.edited, s.files.stateRoots = append(s.skills.edited, folder), append(s.files.stateRoots, folder)
	}
	if limits := s.skills.limits; limits != nil && slices.Contains(limits.folders, folder) && change.Op != sandbox.SetMode && change.Op != sandbox.MakeDir &&
		(skill.IsNamedAsCode(path) || slices.ContainsFunc(limits.code, func(code string) bool { return realpath.Within(code, path) })) {
		// The proxy may be reading the old ones.
		narrowed := *limits
		narrowed.inferred, narrowed.allowed = skill.Permissions{}, skill.Permissions{}
		s.skills.limits = &narrowed
	}
}

// These lead to the command in a denial, for the model and for the owner.
const (
	ownerCanAllow = "The owner can allow it with "
	youCanAllow   = "You can allow it with "
)

// denySkill notes what a skill's pin lacks, with the command that adds it.
func (s *session) denySkill(verb, flag, target string) error {
	name := s.skillName()
	if slices.ContainsFunc(s.skills.known, func(other string) bool { return other != s.ticket.Skill && filepath.Base(other) == name }) {
		name = s.ticket.Skill
	}
	typed := shell.Quote(target)
	if rest, inHome := strings.CutPrefix(target, s.zones.Home()+"/"); inHome {
		typed = "~/" + shell.Quote(rest)
	}
	denial := fmt.Sprintf("%s %s, which its permissions do not cover. That was refused. %s%s", verb,
		text.Quote(text.Short(s.homely(target), 200)), ownerCanAllow, text.Quote(fmt.Sprintf("cikada skills allow %s --%s %s", shell.Quote(name), flag, typed)))
	if !slices.Contains(s.skills.denials, denial) && len(s.skills.denials) < maxReported {
		s.skills.denials = append(s.skills.denials, denial)
		s.reportIfInBackground()
	}
	return syscall.EACCES
}

// reportDenials tells the owner too, since a script may swallow the error.
func (s *session) reportDenials(tx *ledger.Tx, by cik.Actor) {
	for _, denial := range s.skills.denials[s.skills.reported:] {
		said := "The script of the skill " + text.Quote(s.skillName()) + " tried to " + denial + "."
		tx.Tell(by, strings.Replace(said, ownerCanAllow, youCanAllow, 1))
		s.notes = append(s.notes, "Cikada: "+said+" Do not try another way.")
	}
	s.skills.reported = len(s.skills.denials)
}
