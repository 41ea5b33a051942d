//go:build openclaw

// Package harness runs the real OpenClaw gateway in a throw-away home, against
// a scripted model and a fake Telegram, all on loopback.
//
// Start with [New]: lay out files, call [Gateway.Start], then talk through
// [Gateway.Owner] and [Gateway.Guest]. Everything waits on conditions, so a busy
// machine makes the tests slower and never different.
package harness
