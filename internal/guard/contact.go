package guard

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"cikada/internal/effect"
	"cikada/internal/sandbox"
	"cikada/internal/zone"
)

// standing is what a command's rights follow from. Its servers act with them, whoever asks.
type standing struct {
	Home string `json:"home"`
	// Run is empty for the owner's, and the same for other runs that have the same rights.
	Run    string   `json:"run,omitempty"`
	Skills []string `json:"skills,omitempty"`
}

func (s *session) standing() standing {
	own := standing{Home: s.Home}
	if by := s.ticket.By; isRestricted(by) || by.Job != "" {
		own.Run = fmt.Sprintf("%q", []string{fmt.Sprint(by.Roles()), by.Job, by.Sender, s.ticket.Workspace})
	}
	if s.skills.limits != nil {
		own.Skills = s.skills.limits.folders
	}
	return own
}

func (s standing) String() string {
	encoded, _ := json.Marshal(s) // it is plain data
	return string(encoded)
}

// declare is called when the command is confined, and when its standing changes.
func (s *session) declare() {
	_ = sandbox.Declare(s.standing().String()) // without it, later commands only cannot reach this one's servers
}

// The words for what a command may not reach.
const (
	outsideProcess = "outside the sandbox"
	outsideServer  = "a server outside the sandbox"
	otherRunsWork  = "part of a run with other rights"
	agentsProcess  = "not one that the script started"
)

// Contact implements sandbox.Warden. A command reaches what has no rights beyond its own.
func (s *session) Contact(by sandbox.Process, contact sandbox.Contact) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if contact.Way == sandbox.ByDebugger {
		return s.mayDebug()
	}
	own, what := s.standing(), ""
	var other standing
	switch isConfined := json.Unmarshal([]byte(contact.Standing), &other) == nil && other.Home == own.Home; {
	case contact.Way == sandbox.ByProc:
		what = "private to another process"
	case !isConfined && contact.Way == sandbox.BySocket:
		if isLent, err := s.lendSSHAgent(by, contact.Target); isLent {
			return err
		}
		what = outsideServer
	case !isConfined:
		what = outsideProcess
	case own.Run != "" && other.Run != own.Run:
		what = otherRunsWork
	case own.Skills == nil, other.Skills != nil && isSubset(other.Skills, own.Skills), s.skillNames(contact):
		return nil
	case contact.Way == sandbox.BySocket && filepath.IsAbs(contact.Target):
		return s.denySkill("use the agent's server at", "write", contact.Target)
	default:
		what = agentsProcess
	}
	if contact.Way == sandbox.ByPort || isProbe(by, contact) {
		return syscall.EACCES // the proxy judges such a port like any other
	}
	verb := map[sandbox.Way]string{sandbox.BySignal: "signal", sandbox.ByProc: "read", sandbox.BySocket: "connect to",
		sandbox.ByTerminal: "use the terminal"}[contact.Way]
	if contact.Way == sandbox.BySignal {
		contact.Target += " (" + contact.Name + ")"
	}
	return s.refuse(verb, contact.Target, zone.Rule{What: what})
}

func isSubset(some, all []string) bool {
	return !slices.ContainsFunc(some, func(one string) bool { return !slices.Contains(all, one) })
}

// skillNames reports whether a script's pin or command line names a server or process of the agent's.
func (s *session) skillNames(contact sandbox.Contact) bool {
	limits := s.skills.limits
	if contact.Way == sandbox.BySocket {
		return slices.Contains(limits.given, contact.Target) || s.covers(limits.allowed.Write, contact.Target)
	}
	return slices.Contains(limits.words, contact.Target) || contact.Way == sandbox.ByPort &&
		slices.ContainsFunc([]string{"localhost", "127.0.0.1", "::1", "0.0.0.0"}, func(host string) bool {
			server := net.JoinHostPort(host, contact.Target)
			return slices.Contains(limits.words, server) || effect.IsAmong(server, limits.hosts())
		})
}

// isProbe reports whether an attempt is one that programs make in passing, and do without.
func isProbe(by sandbox.Process, contact sandbox.Contact) bool {
	const (
		listers      = "ps top htop btop pgrep pkill pidof pstree w lsof fuser ss netstat"
		busClients   = "systemctl systemd-run loginctl busctl dbus-send gdbus notify-send secret-tool"
		localSockets = "/nscd/ /dbus /bus /run/systemd/ /sss/ /winbind /nslcd/ /avahi-daemon/ /.X11-unix/ /.ICE-unix/ /wayland- /pulse/ /pipewire- /at-spi /cups /gpmctl /dev/log"
	)
	isOneOf := func(programs string) bool {
		return slices.Contains(strings.Fields(programs), filepath.Base(by.Program()))
	}
	switch contact.Way {
	case sandbox.ByProc:
		name := filepath.Base(contact.Target)
		return isOneOf(listers) || !slices.Contains([]string{"environ", "mem", "cwd", "root"}, name) && filepath.Base(filepath.Dir(contact.Target)) != "fd"
	case sandbox.ByTerminal:
		return isOneOf(listers)
	case sandbox.BySocket:
		return !isOneOf(busClients) && slices.ContainsFunc(strings.Fields(localSockets), func(part string) bool { return strings.Contains(contact.Target, part) })
	}
	return false
}

// shortName tells standings apart in a path, which a socket needs short.
func (s standing) shortName() string {
	if s.Home = ""; s.Run == "" && s.Skills == nil {
		return ""
	}
	return fmt.Sprintf("-%.4x", sha256.Sum256([]byte(s.String())))
}
