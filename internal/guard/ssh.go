package guard

import (
	"bytes"
	"io"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"cikada/internal/cik"
	"cikada/internal/realpath"
	"cikada/internal/sandbox"
	"cikada/internal/sshkeys"
	"cikada/internal/zone"
)

// An SSH key without a passphrase stays outside. Its programs read the public half, and the supervisor signs as their agent.

const (
	agentVariable = "SSH_AUTH_SOCK"
	// ownAgent is never made: the supervisor answers for it.
	ownAgent = "/dev/null/cikada-ssh-agent"

	sshKeysNote = "Cikada keeps private SSH keys outside the sandbox. `ssh`, `scp` and `git` use them as they are, with no ssh-agent or `ssh-add` of yours."
)

// sshBook is what a session knows of SSH keys.
type sshBook struct {
	ring sshkeys.Ring
	// missed are the keys that a program wanted which may not ask the agent.
	missed    []string
	hasSigned bool
}

// withSSHAgent names an agent for an owner who has keys and none.
func (s *session) withSSHAgent(env []string) []string {
	if keys := s.zones.SSHKeys(); sandbox.NeedsProfile || os.Getenv(agentVariable) != "" || s.zones.At(keys.Path).Access != zone.Credential || isGone(keys.Path) {
		return env
	}
	return override(env, agentVariable+"="+ownAgent)
}

func isAgentsSocket(path string) bool {
	return path == ownAgent || path != "" && path == os.Getenv(agentVariable)
}

// lendPublicHalf returns what is read in place of a private key, or nil for any other file.
func (s *session) lendPublicHalf(by sandbox.Process, path string) error {
	private, _ := readUpTo(path, 1<<16)
	public, err := s.ssh.ring.Add(private, s.homely(path))
	if err != nil {
		return nil //nolint:nilerr // it is no key, or no use by itself
	}
	settings, _ := readUpTo(filepath.Join(s.zones.SSHKeys().Path, "config"), 1<<20)
	launch := by.Launch()
	asksAgent := s.isProgram(by, "ssh") && !bytes.Contains(bytes.ToLower(settings), []byte("identityagent")) &&
		slices.ContainsFunc(launch.Env, func(variable string) bool {
			socket, found := strings.CutPrefix(variable, agentVariable+"=")
			return found && isAgentsSocket(socket)
		})
	if !asksAgent && !slices.Contains(s.ssh.missed, path) {
		s.ssh.missed = append(s.ssh.missed, path)
	}
	// These two always fail, and the command may hide that.
	if s.isProgram(by, "ssh-add") || s.isProgram(by, "ssh-keygen") && slices.Contains(launch.Args, "-y") {
		s.tellModel(sshKeysNote)
	}
	return sandbox.Substitute(public)
}

// notePublicKey has the agent know a key of which a program reads only the .pub file.
func (s *session) notePublicKey(by sandbox.Process, path string) {
	private, isPublic := strings.CutSuffix(path, ".pub")
	if !isPublic {
		return
	}
	if rule := s.zones.At(private); rule.Access == zone.Credential && rule.Store.Service == "ssh" && s.isLent(by, rule) && s.skillHasLogin(rule) {
		content, _ := readUpTo(private, 1<<16)
		_, _ = s.ssh.ring.Add(content, s.homely(private)) // there may be none, or the owner's agent has it
	}
}

// serveAsAgent implements sandbox.Spec's Answer.
func (s *session) serveAsAgent(by sandbox.Process, socket string) (serve func(net.Conn)) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	keys := s.zones.SSHKeys()
	if !isAgentsSocket(socket) || s.ssh.ring.IsEmpty() || !s.isProgram(by, "ssh", "ssh-keygen") || !s.skillHasLogin(keys) {
		return nil
	}
	s.ssh.hasSigned = true
	s.noteLoan(keys.Path, keys, true)
	return func(client net.Conn) {
		defer client.Close()
		var owners io.ReadWriter
		if conn, err := net.Dial("unix", socket); err == nil {
			defer conn.Close()
			owners = conn
		}
		s.ssh.ring.Serve(client, owners)
	}
}

// askForSSHKeys asks about the keys that no agent could stand in for.
func (s *session) askForSSHKeys() {
	if s.ssh.hasSigned || len(s.ssh.missed) == 0 {
		return
	}
	s.tellModel(sshKeysNote)
	for _, path := range s.ssh.missed {
		_ = s.askLater(disclosureOf(s.homely(path), path)) // it was withheld already
	}
}

// lendSSHAgent lets the programs that may read the owner's SSH keys use the agent that holds them.
func (s *session) lendSSHAgent(by sandbox.Process, socket string) (isLent bool, err error) {
	if agent := os.Getenv(agentVariable); !filepath.IsAbs(agent) || socket != realpath.Resolve(agent) {
		return false, nil
	}
	keys := s.zones.SSHKeys()
	if s.ticket.By.Origin == cik.Guest || !s.isProgram(by, "ssh", "ssh-keygen") {
		return true, s.refuse("connect to", socket, zone.Rule{What: "the owner's ssh-agent, for `ssh` and `ssh-keygen` alone"})
	}
	if err := s.skillMayLogIn(keys); err != nil {
		return true, err
	}
	s.noteLoan(keys.Path, keys, true)
	return true, nil
}
