package gitnotes

import (
	"bufio"
	"bytes"
	"compress/zlib"
	"context"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"strings"
)

const (
	maxObject = 32 << 20
	// From this many on, new objects go into a pack, as when git fetches.
	maxLoose = 100
)

// objectID is in hexadecimal. "" stands for no object.
type objectID string

func (id objectID) raw() []byte {
	raw, _ := hex.DecodeString(string(id))
	return raw
}

type object struct {
	kind    string
	content []byte
}

// objectReader is one git cat-file that serves many requests.
type objectReader struct {
	cmd      *exec.Cmd
	requests io.WriteCloser
	answers  *bufio.Reader
}

func (r *repository) openReader(ctx context.Context) error {
	cmd := r.command(ctx, "cat-file", "--batch")
	requests, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	answers, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	r.reader = &objectReader{cmd: cmd, requests: requests, answers: bufio.NewReader(answers)}
	return nil
}

func (r *repository) closeReader() {
	if r.reader != nil {
		_ = r.reader.cmd.Process.Kill()
		_ = r.reader.cmd.Wait()
		r.reader = nil
	}
}

// read returns the content of an object that must be of the given kind.
func (r *repository) read(ctx context.Context, id objectID, kind string) ([]byte, error) {
	if made, ok := r.fresh[id]; ok {
		return made.content, nil
	}
	if r.reader == nil {
		if err := r.openReader(ctx); err != nil {
			return nil, failure(ctx, "cat-file", err)
		}
	}
	if _, err := fmt.Fprintln(r.reader.requests, id); err != nil {
		return nil, failure(ctx, "cat-file", err)
	}
	header, err := r.reader.answers.ReadString('\n')
	if err != nil {
		return nil, failure(ctx, "cat-file", err)
	}
	size, err := strconv.Atoi(strings.TrimSpace(strings.TrimPrefix(header, string(id)+" "+kind)))
	if err != nil {
		return nil, fmt.Errorf("the %s %q is missing; check the repository with git fsck", kind, id)
	}
	if size > maxObject {
		return nil, fmt.Errorf("the %s %s is larger than %d MiB; remove it with git", kind, id, maxObject>>20)
	}
	content := make([]byte, size+1)
	if _, err := io.ReadFull(r.reader.answers, content); err != nil {
		return nil, failure(ctx, "cat-file", err)
	}
	return content[:size:size], nil
}

// add makes an object in memory, so that a dry run or a failure leaves nothing behind.
func (r *repository) add(kind string, content []byte) objectID {
	sum := r.newHash()
	fmt.Fprintf(sum, "%s %d\x00", kind, len(content))
	sum.Write(content)
	id := objectID(hex.EncodeToString(sum.Sum(nil)))
	r.fresh[id] = object{kind: kind, content: content}
	return id
}

// store hands all new objects to one git process, in the format of gitformat-pack(5).
func (r *repository) store(ctx context.Context) error {
	pack := bytes.NewBuffer(binary.BigEndian.AppendUint32([]byte("PACK\x00\x00\x00\x02"), uint32(len(r.fresh))))
	kinds := map[string]uint64{"commit": 1, "tree": 2, "blob": 3}
	deflater := zlib.NewWriter(pack)
	for _, made := range r.fresh {
		size := uint64(len(made.content))
		pack.Write(binary.AppendUvarint(nil, size>>4<<7|kinds[made.kind]<<4|size&15))
		deflater.Reset(pack)
		_, _ = deflater.Write(made.content)
		deflater.Close()
	}
	sum := r.newHash()
	sum.Write(pack.Bytes())
	args := []string{"unpack-objects", "-q"}
	if len(r.fresh) >= maxLoose {
		args = []string{"index-pack", "--stdin"}
	}
	_, err := r.git(ctx, sum.Sum(pack.Bytes()), args...)
	return err
}

type listedObject struct {
	id   objectID
	kind string
	size int
}

// allObjects lists what the repository holds, reachable or not.
func (r *repository) allObjects(ctx context.Context) ([]listedObject, error) {
	listed, err := r.git(ctx, nil, "cat-file", "--batch-check", "--batch-all-objects", "--unordered", "--buffer")
	var objects []listedObject
	for line := range strings.Lines(listed) {
		if fields := strings.Fields(line); len(fields) == 3 {
			size, _ := strconv.Atoi(fields[2])
			objects = append(objects, listedObject{id: objectID(fields[0]), kind: fields[1], size: size})
		}
	}
	return objects, err
}
