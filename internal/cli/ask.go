package cli

import (
	"bufio"
	"fmt"
	"os"
	"slices"
	"strings"

	"golang.org/x/term"
)

func hasTerminal() bool { return term.IsTerminal(int(os.Stdin.Fd())) }

// ask puts a question on the terminal. Anything but yes is no.
func ask(question string) bool {
	fmt.Fprint(os.Stderr, question, " [y/N] ")
	reply, _ := bufio.NewReader(os.Stdin).ReadString('\n')
	return slices.Contains([]string{"y", "yes"}, strings.ToLower(strings.TrimSpace(reply)))
}
