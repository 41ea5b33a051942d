package guard

import (
	"fmt"
	"sync/atomic"
	"time"

	"cikada/internal/config"
	"cikada/internal/ledger"
	"cikada/internal/sandbox"
	"cikada/internal/text"
)

// A skill's script is measured, not given resource limits: those on address space break
// Node and Go, and those on processes count all of the owner's and spare root.
const measureEvery = 50 * time.Millisecond

type limitWatch struct {
	output *sandbox.Meter
	passed atomic.Bool
}

func megabytes(count int) int64 { return int64(count) << 20 }

// startLimited starts the command, and ends it if it runs a skill's script and passes a limit.
func (s *session) startLimited(start starter, spec sandbox.Spec) (command sandbox.Command, err error) {
	limit, flooded := s.config.Limits.OutputMegabytes, make(chan struct{})
	if s.ticket.Skill != "" && limit > 0 {
		s.limits.output, err = sandbox.NewMeter(megabytes(limit), func() {
			s.notePassed("printed more than "+text.Count(limit, "megabyte"), "output_megabytes")
			close(flooded)
		})
		if err != nil {
			return nil, err
		}
		defer s.limits.output.Release()
	}
	if command, err = start(spec); err == nil {
		go s.enforceLimits(command, flooded)
	}
	return command, err
}

// enforceLimits lasts as long as the supervisor, since a script may be recognised at any time.
func (s *session) enforceLimits(command sandbox.Command, flooded <-chan struct{}) {
	for ticks := time.Tick(measureEvery); !s.limits.passed.Load(); {
		select {
		case <-flooded:
		case <-ticks:
			s.measure()
		}
	}
	command.Kill()
}

func (s *session) measure() {
	s.mutex.Lock()
	isScript := s.ticket.Skill != ""
	s.mutex.Unlock()
	if !isScript {
		return
	}
	switch limits, processes := s.config.Limits, sandbox.Descendants(); {
	case limits.Processes > 0 && len(processes) > limits.Processes:
		s.notePassed(fmt.Sprintf("ran more than %d processes at once", limits.Processes), "processes")
	case limits.MemoryMegabytes > 0 && sandbox.UseMoreMemory(processes, megabytes(limits.MemoryMegabytes)):
		s.notePassed("used more than "+text.Count(limits.MemoryMegabytes, "megabyte")+" of memory", "memory_megabytes")
	}
}

func (s *session) notePassed(what, setting string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.limits.passed.Swap(true) {
		return
	}
	note := fmt.Sprintf("Cikada stopped the script of the skill %s, which %s. The limit is %s under [limits] in %s.",
		text.Quote(s.skillName()), what, setting, config.Path(s.Home))
	s.notes = append(s.notes, note)
	_ = s.ledger.Update(func(tx *ledger.Tx) error { tx.Tell(s.author(tx).Actor, note); return nil }) // it is stopped either way
}
