package backup

import (
	"archive/tar"
	"bufio"
	"crypto/pbkdf2"
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"cikada/internal/durable"
	"cikada/internal/seal"
)

// An archive is a format line, a salt, and a tar file in sealed frames, each after its length as four
// big-endian bytes. A frame starts with its number, and an empty one is the last.
const (
	formatLine = "cikada backup 1\n"
	saltSize   = 16
	rounds     = 600_000
	frameSize  = 1 << 20
)

var errUnreadable = errors.New("the passphrase is wrong, or the file is damaged")

func boxFor(passphrase string, salt []byte) (*seal.Box, error) {
	key, err := pbkdf2.Key(sha256.New, passphrase, salt, rounds, seal.KeySize)
	if err != nil {
		return nil, err
	}
	return seal.New(key)
}

// Pack writes a folder to a new file, under a passphrase.
func Pack(folder, path, passphrase string) error {
	salt := make([]byte, saltSize)
	rand.Read(salt)
	box, err := boxFor(passphrase, salt)
	if err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString(formatLine + string(salt))
	sealed := &frames{box: box, file: file}
	buffered := bufio.NewWriterSize(sealed, frameSize)
	archive := tar.NewWriter(buffered)
	if err = errors.Join(err, archive.AddFS(os.DirFS(folder)), archive.Close(), buffered.Flush(), sealed.put(nil), file.Sync(), file.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return durable.SyncDir(filepath.Dir(path))
}

// Unpack reads what Pack wrote into an empty folder. It asks for the passphrase once it knows the file for an archive.
func Unpack(folder, path string, passphrase func() (string, error)) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	opening := make([]byte, len(formatLine)+saltSize)
	if _, err := io.ReadFull(file, opening); err != nil || !strings.HasPrefix(string(opening), formatLine) {
		return errors.New("it is no backup that this version can read")
	}
	typed, err := passphrase()
	if err != nil {
		return err
	}
	box, err := boxFor(typed, opening[len(formatLine):])
	for archive := tar.NewReader(&frames{box: box, file: file}); err == nil; {
		var header *tar.Header
		switch header, err = archive.Next(); {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
		case !filepath.IsLocal(header.Name):
			err = fmt.Errorf("it holds the path %q", header.Name)
		case header.Typeflag == tar.TypeDir:
			err = os.Mkdir(filepath.Join(folder, header.Name), 0o700)
		default:
			err = create(filepath.Join(folder, header.Name), archive)
		}
	}
	return err
}

// frames is an archive's content, for writing or for reading.
type frames struct {
	box     *seal.Box
	file    *os.File
	number  uint64
	pending []byte
}

func (f *frames) Write(data []byte) (int, error) {
	for at := 0; at < len(data); at += frameSize {
		if err := f.put(data[at:min(at+frameSize, len(data))]); err != nil {
			return at, err
		}
	}
	return len(data), nil
}

func (f *frames) put(data []byte) error {
	f.number++
	sealed := f.box.Seal(append(binary.BigEndian.AppendUint64(nil, f.number), data...))
	_, err := f.file.Write(append(binary.BigEndian.AppendUint32(nil, uint32(len(sealed))), sealed...))
	return err
}

func (f *frames) Read(into []byte) (int, error) {
	if len(f.pending) == 0 {
		var size uint32
		if binary.Read(f.file, binary.BigEndian, &size) != nil || size > 2*frameSize {
			return 0, errUnreadable
		}
		sealed := make([]byte, size)
		_, _ = io.ReadFull(f.file, sealed) // one that is cut short does not open
		data, err := f.box.Open(sealed)
		if f.number++; err != nil || len(data) < 8 || binary.BigEndian.Uint64(data) != f.number {
			return 0, errUnreadable
		}
		if f.pending = data[8:]; len(f.pending) == 0 {
			return 0, io.EOF
		}
	}
	n := copy(into, f.pending)
	f.pending = f.pending[n:]
	return n, nil
}
