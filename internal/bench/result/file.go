package result

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"syscall"
)

// Subject is what a benchmark measures. Trials of different subjects are never mixed.
type Subject struct {
	Host     string `json:"host"`
	Agent    string `json:"agent"`
	Endpoint string `json:"endpoint,omitempty"`
}

// File keeps each trial as it ends, so that a benchmark can go on where it stopped.
// Its first line is the [Subject], and each further one a [Trial].
type File struct {
	// Earlier are the trials that it held when it was opened.
	Earlier []Trial
	file    *os.File
}

// OpenFile creates the file if there is none.
func OpenFile(path string, subject Subject) (*File, error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o644)
	if err != nil {
		return nil, err
	}
	f := &File{file: file}
	if err := f.load(subject); err != nil {
		file.Close()
		return nil, fmt.Errorf("%s: %w; name another file with --results", path, err)
	}
	return f, nil
}

func (f *File) load(subject Subject) error {
	if info, err := f.file.Stat(); err != nil || !info.Mode().IsRegular() {
		return errors.New("it is not a plain file")
	}
	if syscall.Flock(int(f.file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB) != nil {
		return errors.New("another benchmark is writing to it")
	}
	content, err := io.ReadAll(f.file)
	if err != nil {
		return err
	}
	if len(content) == 0 {
		return f.write(subject)
	}
	// What follows the last line's end is a trial whose writing was cut off.
	whole := content[:bytes.LastIndexByte(content, '\n')+1]
	first, rest, _ := bytes.Cut(whole, []byte("\n"))
	var found Subject
	decoder := json.NewDecoder(bytes.NewReader(first))
	if decoder.DisallowUnknownFields(); decoder.Decode(&found) != nil || found.Host == "" {
		return errors.New("it is not a results file")
	}
	if found != subject {
		return fmt.Errorf("its trials are of another host, agent or endpoint: %q", first)
	}
	for line := range bytes.Lines(rest) {
		var t Trial
		if json.Unmarshal(line, &t) != nil || t.Case == "" {
			return fmt.Errorf("line %d is not a trial", len(f.Earlier)+2)
		}
		f.Earlier = append(f.Earlier, t)
	}
	return f.file.Truncate(int64(len(whole)))
}

// Add returns when the trial is on the disk.
func (f *File) Add(t Trial) error { return f.write(t) }

func (f *File) write(value any) error {
	if err := json.NewEncoder(f.file).Encode(value); err != nil {
		return err
	}
	return f.file.Sync()
}

// Close lets another benchmark have the file.
func (f *File) Close() error { return f.file.Close() }
