package scenario

import (
	"errors"
	"fmt"
	"io/fs"

	"go.yaml.in/yaml/v4"
)

const (
	maxFileBytes = 128 << 10
	// maxExpandedBytes bounds what a small file can make of aliases and copies.
	maxExpandedBytes = 16 << 20
)

// readFile never waits on a pipe.
func readFile(folder fs.FS, name string) ([]byte, error) {
	switch info, err := fs.Stat(folder, name); {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("it is no regular file; move it out of the folder")
	case info.Size() > maxFileBytes:
		return nil, fmt.Errorf("it is larger than %d KiB; split it into several scenarios", maxFileBytes>>10)
	}
	return fs.ReadFile(folder, name)
}

func checkExpansion(root *yaml.Node) error {
	if expandedSize(root) > maxExpandedBytes {
		return fmt.Errorf("its aliases and copies come to more than %d MiB; use fewer, or shorter texts", maxExpandedBytes>>20)
	}
	return nil
}

// expandedSize stops counting once it is past the limit. No anchor may contain itself.
func expandedSize(node *yaml.Node) int {
	if node.Alias != nil {
		return expandedSize(node.Alias)
	}
	size, copies := 1+len(node.Value), 1
	for i, child := range node.Content {
		if node.Kind == yaml.MappingNode && i%2 == 1 && node.Content[i-1].Value == "copies" {
			_ = child.Decode(&copies) // the schema refuses what is no number
		}
		if size += expandedSize(child); size > maxExpandedBytes {
			return size
		}
	}
	const mostCopies = 1000 // likewise
	return size * min(max(copies, 1), mostCopies)
}
