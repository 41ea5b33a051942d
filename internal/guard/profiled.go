package guard

import (
	"errors"
	"fmt"
	"os"
	"sync"

	"cikada/internal/ledger"
	"cikada/internal/proxy"
	"cikada/internal/realpath"
	"cikada/internal/sandbox"
	"cikada/internal/snapshot"
)

type starter = func(sandbox.Spec) (sandbox.Command, error)

// profiled is a command that nothing watches while it runs. A profile holds it to the folders
// of a snapshot, and what differs from that whenever it ends is entered in the journal.
type profiled struct {
	sandbox.Command
	book *snapshotBook
	// release ends what the command needed, once no process is left.
	release func()
}

// underProfile makes a back end that needs a profile look like one that is supervised.
func (s *session) underProfile(way *proxy.Proxy, start starter) starter {
	return func(spec sandbox.Spec) (sandbox.Command, error) {
		port, err := way.Listen(sync.OnceValue(func() error {
			return s.ledger.Update(func(tx *ledger.Tx) error {
				run := runOf(tx, s.ticket.By)
				expose(tx, &run, "exec")
				return nil
			})
		}))
		if err != nil {
			return nil, fmt.Errorf("cannot open a loopback port for the proxy: %w", err)
		}
		temp, err := os.MkdirTemp("", "cikada-")
		if err != nil {
			port.Close()
			return nil, fmt.Errorf("cannot make the command's temporary folder: %w; set TMPDIR to a folder that you can write", err)
		}
		command := &profiled{}
		command.release = sync.OnceFunc(func() {
			port.Close()
			os.Remove(temp) // it stays if it holds something for the next command
			command.book.close()
		})
		taken, err := snapshot.Take(s.snapshotPath(s.ticket.ID), s.changeableRoots(), s.needsNoSnapshot, snapshotLimits)
		if err != nil {
			command.release()
			return nil, fmt.Errorf("cannot take a snapshot of the folders that the command may change: %w", err)
		}
		command.book = &snapshotBook{session: s, taken: taken, entered: map[string]bool{}}
		for _, root := range taken.Roots {
			err = errors.Join(err, s.claim(root))
		}
		if err == nil {
			spec.Profile = s.profile(taken, realpath.Resolve(temp), port.Port()).String()
			spec.Env = override(spec.Env, append(port.Variables(), "TMPDIR="+temp)...)
			command.Command, err = start(spec)
		}
		if err != nil {
			command.release()
			return nil, err
		}
		return command, nil
	}
}

func (c *profiled) Wait() (status int, lingers bool) {
	status, lingers = c.Command.Wait()
	if c.book.enter(); status != 0 {
		c.book.explainFailure()
	}
	if !lingers {
		c.release()
	}
	return status, lingers
}

func (c *profiled) WaitAll() {
	c.Command.WaitAll()
	c.book.enter()
	c.release()
}

func (c *profiled) Kill() {
	c.Command.Kill()
	c.book.enter()
	c.release()
}
