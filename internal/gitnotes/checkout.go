package gitnotes

import (
	"bytes"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/binary"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// ownFolder is the git folder with a checkout's HEAD and index. A worktree has one to itself.
func ownFolder(repo string) string {
	folder := filepath.Join(repo, ".git")
	pointer, _ := readFile(folder, maxFile)
	if target, found := strings.CutPrefix(strings.TrimSpace(string(pointer)), "gitdir: "); found {
		if filepath.IsAbs(target) {
			return target
		}
		return filepath.Join(repo, target)
	}
	return folder
}

// Committed returns a file as HEAD has it, or nil, and as it is in each commit that is being merged in.
// The error says that HEAD cannot be read.
func Committed(repo, name string) (head []byte, merging [][]byte, err error) {
	err = withRepository(context.Background(), repo, 5*time.Second, func(ctx context.Context, r *repository) error {
		for _, file := range []string{"HEAD", "MERGE_HEAD", "REBASE_HEAD", "CHERRY_PICK_HEAD"} {
			pointer, err := readFile(filepath.Join(ownFolder(repo), file), maxFile)
			commit, _, _ := strings.Cut(strings.TrimPrefix(string(pointer), "ref: "), "\n")
			if commit == "" && file != "HEAD" {
				continue
			}
			if err != nil {
				return err
			}
			answer, err := r.git(ctx, []byte(commit+"\n"+commit+":"+name+"\n"), "cat-file", "--batch-check=%(objecttype)")
			kinds := strings.Split(answer, "\n")
			if err != nil || len(kinds) < 2 || kinds[0] != "commit" {
				return os.ErrNotExist
			}
			if kinds[1] != "blob" {
				continue
			}
			content, err := r.git(ctx, nil, "cat-file", "blob", "--end-of-options", commit+":"+name)
			if err != nil {
				return err
			}
			if file == "HEAD" {
				head = []byte(content)
			} else {
				merging = append(merging, []byte(content))
			}
		}
		return nil
	})
	return head, merging, err
}

// Tracked lists the names in a checkout's index, or none if it cannot be read. It starts no
// process, since a supervisor collects all of its children itself.
func Tracked(repo string) map[string]bool {
	const largestIndex, header = 256 << 20, 12
	index, _ := readFile(filepath.Join(ownFolder(repo), "index"), largestIndex)
	if len(index) < header || string(index[:4]) != "DIRC" {
		return nil
	}
	for _, hashSize := range []int{sha1.Size, sha256.Size} {
		if names := indexNames(index[header:], binary.BigEndian.Uint32(index[4:]), binary.BigEndian.Uint32(index[8:]), hashSize); names != nil {
			return names
		}
	}
	return nil
}

// indexNames reads the entries of gitformat-index(5), or returns nil if they do not fit the size of hash.
func indexNames(entries []byte, version, count uint32, hashSize int) map[string]bool {
	const statSize, hasMoreFlags, lengthBits = 40, 0x4000, 0xfff
	names, previous := map[string]bool{}, ""
	for range count {
		at := statSize + hashSize + 2
		if len(entries) < at+3 {
			return nil
		}
		flags := binary.BigEndian.Uint16(entries[at-2:])
		if flags&hasMoreFlags != 0 {
			at += 2
		}
		shared := 0
		if version == 4 {
			dropped, size := offsetNumber(entries[at:])
			if at, shared = at+size, len(previous)-dropped; shared < 0 {
				return nil
			}
		}
		length := bytes.IndexByte(entries[at:], 0)
		if length < 0 || shared+length == 0 || min(shared+length, lengthBits) != int(flags&lengthBits) {
			return nil
		}
		previous = previous[:shared] + string(entries[at:at+length])
		names[previous] = true
		if at += length + 1; version != 4 {
			at = (at + 7) &^ 7
		}
		entries = entries[min(at, len(entries)):]
	}
	return names
}

// offsetNumber reads git's number of variable width, of at most three bytes.
func offsetNumber(data []byte) (number, size int) {
	for number = -1; size < min(len(data), 3); {
		part := data[size]
		number, size = (number+1)<<7|int(part&0x7f), size+1
		if part&0x80 == 0 {
			break
		}
	}
	return number, size
}
