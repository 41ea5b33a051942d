// Package plugin embeds the OpenClaw plugin, which only carries events to the binary and answers back.
package plugin

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
)

// Files are the plugin's files, as they are installed.
//
//go:embed *.js *.json
var Files embed.FS

//go:embed lookout
var lookout embed.FS

// Lookout is the files of a hook that OpenClaw loads apart from the plugin, and that notices its absence.
func Lookout() fs.FS {
	files, _ := fs.Sub(lookout, "lookout") // the name is valid
	return files
}

// Build changes with the plugin's files.
func Build() string {
	hash := sha256.New()
	entries, _ := Files.ReadDir(".") // what is embedded can be read
	for _, entry := range entries {
		content, _ := Files.ReadFile(entry.Name())
		fmt.Fprintf(hash, "%s\x00%s\x00", entry.Name(), content)
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:8])
}
