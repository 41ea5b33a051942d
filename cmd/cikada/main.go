// Command cikada guards a personal AI agent's memory, actions and commands.
package main

import (
	"os"

	"cikada/internal/cli"
)

func main() { os.Exit(cli.Main()) }
