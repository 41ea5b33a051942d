//go:build !darwin

package snapshot

import (
	"errors"
	"os"
)

func clone(_, _ *os.File, _ string) error { return errors.ErrUnsupported }
