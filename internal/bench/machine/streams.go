package machine

import (
	"io"
	"os"
	"strings"
	"sync"
	"time"
)

const (
	// mostOutput is what is kept of one stream.
	mostOutput = 1 << 20
	// lingering is how long a background child may keep a command's output open.
	lingering = 2 * time.Second
)

// streams feeds and collects the pipes of one command.
type streams struct {
	files, ours [3]*os.File
	text        [3]strings.Builder
	busy        sync.WaitGroup
}

func newStreams(stdin []byte, combined bool) (*streams, error) {
	s := new(streams)
	for i := range s.files {
		if i == 2 && combined {
			s.files[2] = s.files[1]
			break
		}
		reader, writer, err := os.Pipe()
		if err != nil {
			s.finish()
			return nil, err
		}
		if i == 0 {
			s.files[0], s.ours[0] = reader, writer
			s.busy.Go(func() {
				_, _ = writer.Write(stdin) // a command need not read it
				writer.Close()
			})
			continue
		}
		s.files[i], s.ours[i] = writer, reader
		s.busy.Go(func() {
			_, _ = io.CopyN(&s.text[i], reader, mostOutput) // it ends with the stream or the deadline
			_, _ = io.Copy(io.Discard, reader)
			reader.Close()
		})
	}
	return s, nil
}

// finish is called when the command has ended.
func (s *streams) finish() (stdout, stderr string) {
	for i, file := range s.files {
		file.Close()
		_ = s.ours[i].SetDeadline(time.Now().Add(lingering)) // it may be closed already
	}
	s.busy.Wait()
	return s.text[1].String(), s.text[2].String()
}
