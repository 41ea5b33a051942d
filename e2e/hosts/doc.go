// Package hosts runs real coding agents under Cikada, each driven by a scripted model on loopback in a
// throw-away home. Its tests have the build tag "hosts"; scripts/test-hosts installs the agents and runs them.
package hosts
