//go:build !linux

package fuzzing

import "errors"

func canLockOut() error { return errors.ErrUnsupported }

func lockOut() error { return errors.ErrUnsupported }
