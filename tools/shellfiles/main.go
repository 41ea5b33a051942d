// Command shellfiles writes the manual pages and shell completions of a release, laid out as under /usr/share.
// It is apart from cikada so that the program does not link a Markdown renderer.
package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"
	"github.com/spf13/pflag"

	"cikada/internal/cli"
)

func main() {
	if len(os.Args) != 3 {
		fmt.Fprintln(os.Stderr, "usage: shellfiles VERSION FOLDER")
		os.Exit(2)
	}
	version, folder := os.Args[1], os.Args[2]
	if err := errors.Join(writePages(version, folder), writeCompletions(folder)); err != nil {
		fmt.Fprintln(os.Stderr, "shellfiles:", err)
		os.Exit(1)
	}
}

const aboutTheProgram = `Cikada guards a personal AI agent's memory, gates its actions, confines its commands and audits its skills.
The agent may remember anything, and nothing it remembers gives it authority.

The exit status is 0 when all is well, 1 when a check found something, and 2 for wrong usage or a failure.

The whole manual begins at README.md, in the archive or in /usr/share/doc/cikada.`

// writePages dates them by SOURCE_DATE_EPOCH, if that is set.
func writePages(version, folder string) error {
	root, pages := cli.Commands(), filepath.Join(folder, "man", "man1")
	root.Long, root.DisableAutoGenTag = aboutTheProgram, true
	toMarkdown(root)
	if err := os.MkdirAll(pages, 0o755); err != nil {
		return err
	}
	return doc.GenManTree(root, &doc.GenManHeader{Source: "Cikada " + version, Manual: "Cikada Manual"}, pages)
}

// toMarkdown keeps help's plain text as it is, since cobra reads it as Markdown.
func toMarkdown(command *cobra.Command) {
	escape := strings.NewReplacer("*", `\*`, "<", `\<`, "_", `\_`).Replace
	paragraphs := strings.Split(command.Long, "\n\n")
	for i, paragraph := range paragraphs {
		if hasColumns := strings.Contains(paragraph, "   "); hasColumns {
			paragraphs[i] = "```\n" + paragraph + "\n```"
		} else {
			paragraphs[i] = escape(paragraph)
		}
	}
	command.Long = strings.Join(paragraphs, "\n\n")
	// As a quotation, a flag's meaning is set below it and indented.
	command.InitDefaultHelpFlag()
	command.LocalFlags().VisitAll(func(flag *pflag.Flag) { flag.Usage = "\n> " + escape(flag.Usage) })
	for _, child := range command.Commands() {
		toMarkdown(child)
	}
}

func writeCompletions(folder string) error {
	root := cli.Commands()
	for name, write := range map[string]func(string) error{
		"bash-completion/completions/cikada":    func(path string) error { return root.GenBashCompletionFileV2(path, true) },
		"zsh/vendor-completions/_cikada":        root.GenZshCompletionFile,
		"fish/vendor_completions.d/cikada.fish": func(path string) error { return root.GenFishCompletionFile(path, true) },
	} {
		path := filepath.Join(folder, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), write(path)); err != nil {
			return err
		}
	}
	return nil
}
