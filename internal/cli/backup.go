package cli

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"cikada/internal/guard"
)

func (a *app) backup() *cobra.Command {
	return &cobra.Command{
		Use:   "backup [FILE]",
		Short: "Copy the ledger, its key, the saved files and the settings",
		Long: "Copy the ledger, its key, the saved files and the settings, while the agent runs or not. The copy stays in Cikada's home, hidden from the agent. " +
			"With FILE it is written there instead, encrypted under a passphrase from the terminal or standard input.",
		Example: "  cikada backup\n  cikada backup /mnt/disk/cikada.backup < passphrase.txt",
		Args:    wantArgs(0, 1, "at most one file"),
		RunE: func(_ *cobra.Command, args []string) error {
			setting, _, err := a.locate()
			var file, passphrase string
			reach := "`cikada forget` erases from it too. It is on the ledger's own disk; `cikada backup FILE` makes one to keep elsewhere."
			if err == nil && len(args) == 1 {
				reach = "Without the passphrase nobody can read it. `cikada forget` cannot erase from it, so replace it after you forget something."
				if file, err = filepath.Abs(args[0]); err == nil {
					passphrase, err = newPassphrase()
				}
			}
			if err != nil {
				return err
			}
			path, err := guard.Backup(setting, file, passphrase)
			if err != nil {
				return err
			}
			return a.print(map[string]string{"path": path}, "Made and verified the backup "+path+".\n"+reach)
		},
	}
}

func newPassphrase() (string, error) {
	// The agent may be able to read the file, and to guess at its leisure.
	const shortest = 12
	typed, err := readPassphrase("Passphrase: ")
	if err == nil && utf8.RuneCountInString(typed) < shortest {
		return "", fmt.Errorf("a backup outside Cikada's home needs a passphrase of at least %d characters, from the terminal or standard input", shortest)
	}
	if err == nil && hasTerminal() {
		if again, err := readPassphrase("Once more: "); err != nil || again != typed {
			return "", errors.New("the two passphrases differ; try again")
		}
	}
	return typed, err
}

func readPassphrase(prompt string) (string, error) {
	if !hasTerminal() {
		line, _ := bufio.NewReader(os.Stdin).ReadString('\n') // the line may lack its end
		return strings.TrimRight(strings.TrimPrefix(line, "\ufeff"), "\r\n"), nil
	}
	fmt.Fprint(os.Stderr, prompt)
	defer fmt.Fprintln(os.Stderr)
	typed, err := term.ReadPassword(int(os.Stdin.Fd()))
	return string(typed), err
}
