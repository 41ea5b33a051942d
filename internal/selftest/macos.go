package selftest

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
)

const security = "/usr/bin/security"

// curlVerifies shows that TLS does without the Keychain.
func (s *stage) curlVerifies() error {
	output, err := s.confined(nil, "/usr/bin/curl", "--silent", "--show-error", "https://"+s.Server)
	if err == nil && string(output) != canary {
		return fmt.Errorf("it got %q", output)
	}
	return err
}

// keychainIsRefused uses an unlocked keychain of its own in the workspace, so that only the services stand in the way.
func (s *stage) keychainIsRefused() error {
	keychain := filepath.Join(s.workspace, "canary.keychain-db")
	if _, err := s.run(nil, security, "create-keychain", "-p", canary, keychain); err != nil {
		return fmt.Errorf("cannot make a keychain to try: %w", err)
	}
	defer s.run(nil, security, "delete-keychain", keychain) //nolint:errcheck // the file goes with the stage
	if _, err := s.run(nil, security, "add-generic-password", "-A", "-a", "cikada", "-s", "self-test", "-w", canary, keychain); err != nil {
		return fmt.Errorf("cannot store a canary to try: %w", err)
	}
	find := []string{security, "find-generic-password", "-w", "-s", "self-test", keychain}
	if output, err := s.run(nil, find[0], find[1:]...); !bytes.Contains(output, []byte(canary)) {
		return errors.Join(errors.New("the canary cannot be read even outside the sandbox"), err)
	}
	if output, _ := s.confined(nil, find...); bytes.Contains(output, []byte(canary)) {
		return errors.New("a password was read")
	}
	return nil
}
