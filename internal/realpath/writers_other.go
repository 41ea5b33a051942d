//go:build !linux

package realpath

import "os"

// HasWriters cannot tell here whether a file is open.
func HasWriters(*os.File) bool { return false }

func awaitWriters(*os.File) {}
