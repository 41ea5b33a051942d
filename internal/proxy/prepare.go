package proxy

import (
	"slices"
	"sync"
	"sync/atomic"
)

// preparation is the slow part of a proxy's start, of which nothing is written down.
type preparation struct {
	authority *authority
	err       error
	// certificates are those in files.
	files        []string
	certificates []byte
}

// prepared gives what Prepare began, or is nil.
var prepared atomic.Pointer[func() preparation]

// Prepare begins the work of the next New and its Variables meanwhile, for a command with an environment like this one.
func Prepare(environ []string) {
	result := sync.OnceValue(func() (p preparation) {
		p.authority, p.err = newAuthority()
		p.files = withSystemBundle(NetworkOf(environ).Trust)
		p.certificates = certificatesIn(p.files)
		return p
	})
	prepared.Store(&result)
	go result()
}

// takePreparation gives no authority twice.
func takePreparation() (p preparation) {
	if result := prepared.Swap(nil); result != nil {
		return (*result)()
	}
	p.authority, p.err = newAuthority()
	return p
}

func (p preparation) certificatesIn(files []string) []byte {
	if slices.Equal(files, p.files) {
		return p.certificates
	}
	return certificatesIn(files)
}
