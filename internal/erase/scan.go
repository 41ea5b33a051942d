package erase

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// countFiles counts the files below dir that hold the phrase as plain bytes.
func (p Phrase) countFiles(ctx context.Context, dir string) (count int, err error) {
	err = fs.WalkDir(os.DirFS(dir), ".", func(name string, file fs.DirEntry, err error) error {
		holds := false
		if err == nil && file.Type().IsRegular() {
			holds, err = p.inFile(ctx, filepath.Join(dir, name))
		}
		if holds {
			count++
		}
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		return err
	})
	return count, err
}

func (p Phrase) inFile(ctx context.Context, path string) (bool, error) {
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return false, err
	}
	defer file.Close()
	const stride = 1 << 20
	// Windows overlap by more than the phrase takes in any spelling.
	window := make([]byte, stride+16*len(p.Typed))
	for offset := int64(0); ctx.Err() == nil; offset += stride {
		n, err := file.ReadAt(window, offset)
		if p.In(string(window[:n])) {
			return true, nil
		}
		if errors.Is(err, io.EOF) {
			return false, nil
		} else if err != nil {
			return false, err
		}
	}
	return false, ctx.Err()
}
