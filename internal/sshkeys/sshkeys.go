// Package sshkeys signs with the owner's SSH keys, so that a command can log in without ever holding one.
package sshkeys

import (
	"bytes"
	"io"
	"slices"
	"sync"

	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/agent"
)

// Ring holds the keys that one command has looked at. The zero Ring is empty, and it is safe for concurrent use.
type Ring struct {
	mutex sync.Mutex
	keys  agent.ExtendedAgent
}

// Add takes the content of a key's file, and returns its public half as a .pub file has it. It fails for
// what is no private key, and for one that is useless without a passphrase or a security key.
func (r *Ring) Add(private []byte, comment string) (public string, err error) {
	key, err := ssh.ParseRawPrivateKey(private)
	if err != nil {
		return "", err
	}
	signer, err := ssh.NewSignerFromKey(key)
	if err != nil {
		return "", err
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.keys == nil {
		r.keys = agent.NewKeyring().(agent.ExtendedAgent)
	}
	return string(ssh.MarshalAuthorizedKey(signer.PublicKey())), r.keys.Add(agent.AddedKey{PrivateKey: key, Comment: comment})
}

// IsEmpty reports whether no key has been added.
func (r *Ring) IsEmpty() bool {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.keys == nil
}

// Serve answers as an ssh-agent until the client leaves. The ring must not be empty.
// It passes on to the owner's own agent, if there is one, what it cannot answer.
func (r *Ring) Serve(client, owners io.ReadWriter) {
	var answers agent.Agent = r.keys
	if owners != nil {
		answers = joined{agent.NewClient(owners), r.keys}
	}
	_ = agent.ServeAgent(answers, client) // it ends only with an error
}

// joined is the owner's agent with a ring's keys after its own.
type joined struct {
	agent.ExtendedAgent
	ring agent.ExtendedAgent
}

func (j joined) List() ([]*agent.Key, error) {
	keys, _ := j.ExtendedAgent.List() // the ring works without it
	more, err := j.ring.List()
	return append(keys, slices.DeleteFunc(more, func(key *agent.Key) bool { return has(keys, key) })...), err
}

func (j joined) SignWithFlags(key ssh.PublicKey, data []byte, flags agent.SignatureFlags) (*ssh.Signature, error) {
	if ours, _ := j.ring.List(); has(ours, key) {
		return j.ring.SignWithFlags(key, data, flags)
	}
	return j.ExtendedAgent.SignWithFlags(key, data, flags)
}

// Extension reports any failure as a lack of support, of which the server prints nothing.
func (j joined) Extension(name string, contents []byte) ([]byte, error) {
	answer, err := j.ExtendedAgent.Extension(name, contents)
	if err != nil {
		return nil, agent.ErrExtensionUnsupported
	}
	return answer, nil
}

func has(keys []*agent.Key, wanted ssh.PublicKey) bool {
	return slices.ContainsFunc(keys, func(key *agent.Key) bool { return bytes.Equal(key.Marshal(), wanted.Marshal()) })
}
