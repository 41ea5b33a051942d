package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"cikada/internal/guard"
)

func (a *app) review() *cobra.Command {
	return &cobra.Command{
		Use:     "review",
		Short:   "Go through what waits for you, one key for each answer",
		Long:    "Go through what waits for you, one key for each answer.\n\n" + strings.Join(reviewHelp, "\n"),
		Example: "  cikada review",
		Args:    noArgs,
		RunE: func(*cobra.Command, []string) error {
			if a.json || !hasTerminal() || !term.IsTerminal(int(os.Stdout.Fd())) || os.Getenv("TERM") == "dumb" {
				return errors.New("review needs a terminal, and prints no JSON\nin a script, use `cikada holds --json`, `cikada approve ID` and `cikada reject ID`; over SSH, add -t")
			}
			return a.withGuard(guard.Open, func(g *guard.Guard) error {
				box := &inbox{guard: g, marked: map[string]bool{}, coloured: wantsColour(os.Stdout)}
				err := box.load()
				if err != nil {
					return err
				}
				if len(box.rows) > 0 {
					err = box.takeOverTerminal()
				}
				// The screen is gone, so what was decided is printed to stay.
				fmt.Println(strings.Join(append(box.record, box.headline()+"."), "\n"))
				return err
			})
		},
	}
}

// takeOverTerminal gives it back as it was, however the review ends.
func (b *inbox) takeOverTerminal() error {
	const (
		enter = "\x1b[?1049h\x1b[?25l\x1b[?2004h" // the other screen, no cursor, and pastes are marked
		leave = "\x1b[?2004l\x1b[?25h\x1b[?1049l"
	)
	signals := make(chan os.Signal, 4)
	signal.Notify(signals, syscall.SIGWINCH, syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP)
	defer signal.Stop(signals)
	before, err := term.MakeRaw(int(os.Stdin.Fd()))
	if err != nil {
		return fmt.Errorf("cannot read single keys from this terminal: %w; use `cikada holds`", err)
	}
	defer term.Restore(int(os.Stdin.Fd()), before) //nolint:errcheck // a terminal that is gone needs none
	fmt.Print(enter)
	defer fmt.Print(leave)

	keys := make(chan keyPress, 64)
	go readKeys(os.Stdin, keys)
	for ticks := time.Tick(2 * time.Second); !b.done; {
		b.draw()
		select {
		case key, open := <-keys:
			if !open {
				return nil
			}
			err = b.press(key)
		case received := <-signals:
			b.done = received != syscall.SIGWINCH
		case <-ticks:
			err = b.addNew()
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// keyPress is a key with the time that it came.
type keyPress struct {
	name string
	at   time.Time
}

var keyNames = map[string]string{
	"\x1b[A": "k", "\x1bOA": "k", "\x1b[B": "j", "\x1bOB": "j", "\x1b[5~": "b", "\x1b[6~": "f", "\r": "f", "\x03": "q", "\x04": "q",
}

// readKeys passes on what is typed. Several letters at once were pasted, and must decide nothing, so only moves count among them.
func readKeys(terminal io.Reader, keys chan<- keyPress) {
	defer close(keys)
	for buffer, pasting := make([]byte, 4096), false; ; {
		n, err := terminal.Read(buffer)
		if err != nil {
			return
		}
		typed, now := string(buffer[:n]), time.Now()
		if pasting || strings.Contains(typed, "\x1b[200~") {
			pasting = !strings.Contains(typed, "\x1b[201~")
			continue
		}
		for sequence, name := range keyNames {
			typed = strings.ReplaceAll(typed, sequence, name)
		}
		if len(typed) == 1 || strings.Trim(typed, "jkfb ") == "" {
			for _, key := range typed {
				keys <- keyPress{string(key), now}
			}
		}
	}
}
