//go:build !linux

package realpath

import "os"

// awaitWriters cannot tell here whether a file is open.
func awaitWriters(*os.File) {}
