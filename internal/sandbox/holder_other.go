//go:build !linux

package sandbox

// HolderOf cannot tell where there is no sandbox.
func HolderOf(uint16) Holder { return Nobody }
