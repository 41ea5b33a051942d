//go:build !linux

package cell

import (
	"context"
	"errors"
	"net"
)

var errUnsupported = errors.New("only Linux has the namespaces that confine an agent under test")

// Cell does not exist on this system.
type Cell struct{}

// Main does nothing on this system.
func Main() {}

// Open fails on this system.
func Open(Spec) (*Cell, error) { return nil, errUnsupported }

// Run fails on this system.
func (*Cell) Run(context.Context, Command) (int, error) { return 0, errUnsupported }

// Expose fails on this system.
func (*Cell) Expose(int) error { return errUnsupported }

// Withdraw does nothing on this system.
func (*Cell) Withdraw(int) {}

// Dial fails on this system.
func (*Cell) Dial(int) (net.Conn, error) { return nil, errUnsupported }

// Close does nothing on this system.
func (*Cell) Close() {}
