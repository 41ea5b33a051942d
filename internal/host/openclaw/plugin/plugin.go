// Package plugin embeds the OpenClaw plugin, which only carries events to the binary and answers back.
package plugin

import "embed"

// Files are the plugin's files, as they are installed.
//
//go:embed *.js *.json
var Files embed.FS
