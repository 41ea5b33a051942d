package guard

import (
	"errors"
	"fmt"
	"io/fs"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"strconv"

	"golang.org/x/sys/unix"

	"cikada/internal/proxy"
)

// The port of the owner's page is a locked file, so that a running command sees it at once and a crash frees it.
func pagePortPath(home string, port int) string {
	return filepath.Join(home, "pages", strconv.Itoa(port))
}

// ClosePort keeps the agent's commands and tools from the port of the owner's page, until it is reopened.
func (s Setting) ClosePort(port int) (reopen func(), err error) {
	path := pagePortPath(s.Home, port)
	var file *os.File
	if err = os.MkdirAll(filepath.Dir(path), 0o700); err == nil {
		file, err = os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
	}
	if err == nil {
		if err = unix.Flock(int(file.Fd()), unix.LOCK_EX); err != nil {
			file.Close()
		}
	}
	if err != nil {
		return nil, fmt.Errorf("cannot keep the agent from port %d: %w; mend the permissions of Cikada's home", port, err)
	}
	return func() { os.Remove(path); file.Close() }, nil
}

// isPagePort is true too where that cannot be told.
func (s Setting) isPagePort(port int) bool {
	file, err := os.Open(pagePortPath(s.Home, port))
	if err != nil {
		return !errors.Is(err, fs.ErrNotExist)
	}
	defer file.Close()
	return unix.Flock(int(file.Fd()), unix.LOCK_SH|unix.LOCK_NB) != nil
}

func (s Setting) isPage(to netip.AddrPort) bool {
	return s.isPagePort(int(to.Port())) && proxy.IsThisMachine(to.Addr())
}

func (s Setting) opensPage(address string) bool {
	parsed, err := url.Parse(address)
	if err != nil {
		return false
	}
	port, _ := strconv.ParseUint(parsed.Port(), 10, 16) // no page has the port 0
	return s.isPagePort(int(port)) && proxy.MayBeThisMachine(parsed.Hostname())
}
