package load

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"cmp"
	"compress/bzip2"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"cikada/internal/realpath"
)

// ErrHostile marks an archive that is made to harm whoever unpacks it.
var ErrHostile = errors.New("it is refused")

// member is one entry of an archive. Link is set for what is no regular file.
type member struct {
	name, link string
	size       int64
	open       func() (io.Reader, error)
}

func formatOf(start []byte) string {
	switch {
	case bytes.HasPrefix(start, []byte("PK\x03\x04")), bytes.HasPrefix(start, []byte("PK\x05\x06")):
		return "zip"
	case bytes.HasPrefix(start, []byte("\x1f\x8b")):
		return "gzip"
	case bytes.HasPrefix(start, []byte("BZh")) && len(start) > 10 && string(start[4:10]) == "1AY&SY":
		return "bzip2"
	case len(start) > 262 && string(start[257:262]) == "ustar":
		return "tar"
	}
	return ""
}

func startOf(data io.ReaderAt) []byte {
	start := make([]byte, 512)
	n, _ := data.ReadAt(start, 0) // a short file is no error
	return start[:n]
}

func isArchiveFile(name string) bool {
	file, err := os.Open(name)
	if err != nil {
		return false
	}
	defer file.Close()
	return formatOf(startOf(file)) != "" || strings.HasSuffix(name, ".zip") || strings.HasSuffix(name, ".tgz") || strings.Contains(filepath.Base(name), ".tar")
}

// budget refuses an archive by the sizes that it declares, before they are unpacked. Go's readers hold it to them.
type budget struct {
	packed, bytes int64
	entries       int
}

func (b *budget) admit(m *member) error {
	slashed := strings.ReplaceAll(m.name, `\`, "/")
	m.name = path.Clean(slashed)
	b.bytes += min(m.size, maxArchiveBytes+1)
	switch b.entries++; {
	case !filepath.IsLocal(m.name) || len(m.name) > 1 && m.name[1] == ':':
		return fmt.Errorf("%w, since its entry %q would land outside its folder", ErrHostile, slashed)
	case m.size < 0 || b.bytes > maxArchiveBytes || b.bytes > freeBytes && b.bytes/maxRatio > b.packed:
		return fmt.Errorf("%w as a bomb, since its %d bytes unpack to over %d MiB", ErrHostile, b.packed, b.bytes>>20)
	case b.entries > maxArchiveEntries:
		return fmt.Errorf("%w as a bomb, since it has over %d entries", ErrHostile, maxArchiveEntries)
	}
	return nil
}

// walkArchive visits all but the folders. A compressed file that is no tarball is one member with the name alone.
func walkArchive(data io.ReaderAt, size int64, alone string, visit func(member) error) (err error) {
	var stream io.Reader = io.NewSectionReader(data, 0, size)
	switch formatOf(startOf(data)) {
	case "zip":
		return walkZip(data, size, visit)
	case "gzip":
		if stream, err = gzip.NewReader(stream); err != nil {
			return err
		}
	case "bzip2":
		stream = bzip2.NewReader(stream)
	case "":
		return errors.New("it is no zip, tar, gzip or bzip2 file")
	}
	start, err := io.ReadAll(io.LimitReader(stream, 512))
	if stream = io.MultiReader(bytes.NewReader(start), stream); err != nil {
		return err
	}
	if formatOf(start) != "tar" {
		return visit(member{name: alone, open: func() (io.Reader, error) { return stream, nil }})
	}
	return walkTar(tar.NewReader(stream), budget{packed: size}, visit)
}

func walkTar(archive *tar.Reader, spent budget, visit func(member) error) error {
	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil && !errors.Is(err, tar.ErrInsecurePath) {
			return err
		}
		m := member{name: header.Name, size: header.Size, open: func() (io.Reader, error) { return archive, nil }}
		if err := spent.admit(&m); err != nil {
			return err
		}
		if header.Typeflag == tar.TypeDir || header.Typeflag == tar.TypeXGlobalHeader {
			continue
		}
		if m.link = header.Linkname; m.link == "" && !header.FileInfo().Mode().IsRegular() {
			m.link = "a device or pipe"
		}
		if err := visit(m); err != nil {
			return err
		}
	}
}

func walkZip(data io.ReaderAt, size int64, visit func(member) error) error {
	archive, err := zip.NewReader(data, size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return err
	}
	spent, members := budget{packed: size}, make([]member, len(archive.File))
	for i, file := range archive.File {
		members[i] = member{name: file.Name, size: int64(file.UncompressedSize64), open: func() (io.Reader, error) {
			if file.Flags&1 != 0 {
				return nil, errors.New("it is encrypted")
			}
			return file.Open()
		}}
		if err := spent.admit(&members[i]); err != nil {
			return err
		}
	}
	for i, file := range archive.File {
		if file.Mode().IsDir() || strings.HasSuffix(file.Name, `\`) {
			continue
		}
		if file.Mode()&fs.ModeSymlink != 0 {
			link, _ := readMember(members[i], 4096) // it is listed either way
			members[i].link = cmp.Or(string(link), "nowhere")
		}
		if err := visit(members[i]); err != nil {
			return err
		}
	}
	return nil
}

func readMember(m member, limit int64) ([]byte, error) {
	content, err := m.open()
	if err != nil {
		return nil, err
	}
	return io.ReadAll(io.LimitReader(content, limit))
}

// unpack writes an archive's regular files into a temporary folder.
func unpack(ctx context.Context, shown, name string, size int64) (*Root, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	root, err := newTemporary(shown)
	if err != nil {
		return nil, err
	}
	root.links = map[string]string{}
	err = walkArchive(file, size, unpackedName(name), func(m member) error {
		if strings.HasPrefix(m.name, "__MACOSX/") && strings.HasPrefix(path.Base(m.name), "._") {
			return ctx.Err() // Finder's own attributes
		}
		return errors.Join(ctx.Err(), root.place(m))
	})
	if err != nil {
		root.Close()
		if errors.Is(err, ErrHostile) {
			return nil, fmt.Errorf("%s: %w; do not unpack or install it", shown, err)
		}
		return nil, fmt.Errorf("cannot unpack %s: %s; download it again, or unpack it yourself and scan the folder", shown, cause(err))
	}
	return root, nil
}

func unpackedName(name string) string { return strings.TrimSuffix(path.Base(name), path.Ext(name)) }

// place keeps both of two entries with one name, since tools differ in which they take. A link becomes an empty file.
func (r *Root) place(m member) error {
	name := filepath.Join(r.dir, m.name)
	if realpath.Within(r.dir, name) { // it is named "." or "..", or not at all
		name = filepath.Join(r.dir, "unnamed")
	}
	if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		file, err = os.CreateTemp(filepath.Dir(name), "again-*-"+filepath.Base(name))
	}
	if err != nil {
		return err
	}
	defer file.Close()
	if m.link != "" {
		r.links[file.Name()] = m.link
		return nil
	}
	content, err := m.open()
	if err == nil {
		_, err = io.Copy(file, io.LimitReader(content, MaxFileBytes+1))
	}
	return err
}
