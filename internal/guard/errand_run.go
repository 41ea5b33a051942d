package guard

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"cikada/internal/sandbox"
	"cikada/internal/shell"
	"cikada/internal/text"
)

// errandStandIn takes an errand's place in the script. All that it can tell the supervisor is when to start.
// If its reader leaves, as head does, the errand never ends, so nothing may wait for its standard error.
const errandStandIn = `exec 3<"$0/out" 4<"$0/err" 5<"$0/status"; echo >"$0/start"; cat <&4 >&2 & cat <&3 || { status=$?; kill $!; exit $status; }; wait; read status <&5; exit "${status:-126}"`

// statusNotRun is a shell's status for a program that could not be started.
const statusNotRun = 126

// errandPipes are opened before the command starts, so that it cannot put anything else in their place.
type errandPipes struct{ start, out, err, status *os.File }

// offerErrands returns the command's arguments with stand-ins for its errands. Stop ends those that still run.
func (s *session) offerErrands() (args []string, stop func(), err error) {
	if len(s.ticket.Errands) == 0 {
		return s.ticket.argv(), func() {}, nil
	}
	folder, err := os.MkdirTemp("", "cikada-errands-")
	if err != nil {
		return nil, nil, err
	}
	ctx, cancel := context.WithCancel(context.Background())
	stop = func() { cancel(); os.RemoveAll(folder) }
	placeOf := func(i int) string { return filepath.Join(folder, fmt.Sprint(i)) }
	var plains []shell.Plain
	for i, one := range s.ticket.Errands {
		pipes, err := openErrandPipes(placeOf(i))
		if err != nil {
			stop()
			return nil, nil, err
		}
		env := os.Environ()
		if !one.IsHost {
			env = s.withoutHostSecrets(env)
		}
		process, err := sandbox.PrepareApart(sandbox.Spec{Args: one.Args, Dir: one.Dir, Env: env})
		if err != nil {
			stop()
			return nil, nil, err
		}
		plains = append(plains, shell.Plain{Start: one.Start, End: one.End})
		go s.serveErrand(ctx, one, process, pipes)
	}
	diverted := ticket{Script: shell.Divert(s.ticket.Script, plains, func(i int) string {
		return "/bin/sh -c " + shell.Quote(errandStandIn) + " " + shell.Quote(placeOf(i))
	})}
	return diverted.argv(), stop, nil
}

func openErrandPipes(folder string) (pipes errandPipes, err error) {
	if err := os.Mkdir(folder, 0o700); err != nil {
		return pipes, err
	}
	for name, file := range map[string]**os.File{"start": &pipes.start, "out": &pipes.out, "err": &pipes.err, "status": &pipes.status} {
		path := filepath.Join(folder, name)
		if err := syscall.Mkfifo(path, 0o600); err != nil {
			return pipes, err
		}
		if *file, err = os.OpenFile(path, os.O_RDWR|syscall.O_NOFOLLOW, 0); err != nil {
			return pipes, err
		}
		// An earlier command's child may have been quicker.
		if info, err := (*file).Stat(); err != nil || info.Mode().Type() != os.ModeNamedPipe {
			return pipes, errors.New("another process replaced " + path)
		}
	}
	return pipes, nil
}

func (s *session) serveErrand(ctx context.Context, one errand, process *sandbox.Apart, pipes errandPipes) {
	if _, err := pipes.start.Read(make([]byte, 1)); err != nil {
		return
	}
	status, err := s.runErrand(ctx, one, process, pipes)
	if err != nil {
		status = statusNotRun
		fmt.Fprintln(pipes.err, "cikada:", err)
	}
	fmt.Fprintln(pipes.status, status)
	for _, pipe := range []*os.File{pipes.start, pipes.out, pipes.err, pipes.status} {
		pipe.Close()
	}
}

func (s *session) runErrand(ctx context.Context, one errand, process *sandbox.Apart, pipes errandPipes) (status int, err error) {
	if len(one.Effects) > 0 && s.IsPaused() {
		return 0, errPaused
	}
	if one.IsHost {
		release, err := s.pinNamed(one.Args[len(s.Host.Program):], fmt.Sprint(s.ticket.ID, "-", one.Start))
		if err != nil {
			return 0, err
		}
		defer release()
	} else {
		s.mutex.Lock()
		s.notes = append(s.notes, "Cikada ran "+text.Quote(filepath.Base(one.Args[0]))+" unconfined, by the owner's grant. What it did cannot be undone.")
		s.mutex.Unlock()
	}
	var copies sync.WaitGroup
	copies.Go(func() { s.copyRedacted(pipes.out, process.Stdout) })
	copies.Go(func() { s.copyRedacted(pipes.err, process.Stderr) })
	defer copies.Wait()
	return process.Run(ctx)
}

func (s scene) withoutHostSecrets(environ []string) []string {
	return slices.DeleteFunc(environ, func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(s.Host.SecretEnv, name)
	})
}

func (s *session) copyRedacted(to io.Writer, from io.Reader) {
	for lines := bufio.NewReader(from); ; {
		line, err := lines.ReadString('\n')
		_, _ = io.WriteString(to, s.watched.set().Redact(line)) // the pipe is open at both ends
		if err != nil {
			return
		}
	}
}

// pinNamed checks the paths among some words again, and keeps links off them until release is called.
func (s *session) pinNamed(args []string, name string) (release func(), err error) {
	pin := filepath.Join(s.pinFolder(), name)
	err = s.ledger.Locked(func() error {
		var steps []string
		if refusal := s.namesUnreadable(args, &steps); refusal != "" {
			return errors.New("commands may not " + refusal)
		}
		return errors.Join(os.MkdirAll(s.pinFolder(), 0o700), os.WriteFile(pin, []byte(strings.Join(steps, "\x00")), 0o600))
	})
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(context.Background())
	go func() {
		for ; ctx.Err() == nil; time.Sleep(pinLife / 4) {
			_ = os.Chtimes(pin, time.Time{}, time.Now()) // it is gone once released
		}
	}()
	return func() { cancel(); os.Remove(pin) }, nil
}
