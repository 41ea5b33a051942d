package sandbox

import "golang.org/x/sys/unix"

const auditArch = unix.AUDIT_ARCH_AARCH64

// This architecture has only the "at" forms of the file calls.

func archRules() map[int]program { return nil }

func archHandlers() map[int]handler { return nil }
