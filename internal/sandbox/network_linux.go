package sandbox

import (
	"bytes"
	"encoding/binary"
	"errors"
	"net"
	"net/netip"
	"os"
	"strconv"
	"strings"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// address reads the socket address of a connect or bind, and returns its family and the rest.
func (c *call) address() (family int, rest []byte, err error) {
	size := c.int(2)
	if size < 2 || size > unix.SizeofSockaddrAny+16 {
		return 0, nil, unix.EINVAL
	}
	raw := make([]byte, size)
	if n, err := c.read(c.args[1], raw); err != nil || n != size {
		return 0, nil, unix.EFAULT
	}
	return int(binary.NativeEndian.Uint16(raw)), raw[2:], nil
}

func (c *call) connect() error {
	family, rest, err := c.address()
	var ip netip.Addr
	switch {
	case err != nil:
		return err
	case family == unix.AF_UNIX:
		return c.later(func() error { return c.connectUnix(rest) })
	case family == unix.AF_NETLINK:
		return nil // such a socket talks to the kernel already
	case family == unix.AF_INET && len(rest) >= 6:
		ip = netip.AddrFrom4([4]byte(rest[2:6]))
	case family == unix.AF_INET6 && len(rest) >= 22:
		ip = netip.AddrFrom16([16]byte(rest[6:22]))
	default:
		return unix.EAFNOSUPPORT
	}
	return c.later(func() error { return c.connectTCP(family, netip.AddrPortFrom(ip, binary.BigEndian.Uint16(rest))) })
}

// connectTCP joins the caller's socket to a server of the agent's own, or else to the Connector.
func (c *call) connectTCP(family int, to netip.AddrPort) error {
	socket, borrowed, err := c.borrow(family)
	if err != nil {
		return err
	}
	if _, err := unix.Getpeername(socket); err == nil {
		return unix.EISCONN
	}
	plain := netip.AddrPortFrom(to.Addr().Unmap(), to.Port())
	if (plain.Addr().IsLoopback() || plain.Addr().IsUnspecified()) && MayUsePort(c.spec.Warden, to.Port()) {
		err = dial(socket, family, to)
	} else {
		err = c.divert(socket, family, plain)
	}
	if err != nil || borrowed {
		return err
	}
	return c.replace(socket)
}

// borrow returns the caller's own socket, which keeps its options and its place in an epoll set.
// Docker forbids that, and then a new socket must replace the caller's.
func (c *call) borrow(family int) (socket int, borrowed bool, err error) {
	pid, _ := strconv.Atoi(processOf(c.tid))
	if process, err := c.keep(unix.PidfdOpen(pid, 0)); err == nil {
		socket, err := c.keep(unix.PidfdGetfd(process, c.int(0), 0))
		if err == nil {
			if domain, err := unix.GetsockoptInt(socket, unix.SOL_SOCKET, unix.SO_DOMAIN); err != nil || domain != family {
				return 0, false, unix.EAFNOSUPPORT
			}
			return socket, true, c.alive()
		}
	}
	socket, err = c.keep(unix.Socket(family, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0))
	return socket, false, err
}

// replace puts a connected socket in the place of the caller's, with the same flags.
func (c *call) replace(socket int) error {
	_, info, found := strings.Cut(string(readProc(c.tid, "fdinfo/"+strconv.Itoa(c.int(0)))), "flags:\t")
	octal, _, _ := strings.Cut(info, "\n")
	flags, err := strconv.ParseUint(octal, 8, 32)
	if !found || err != nil {
		return unix.EBADF
	}
	if err := unix.SetNonblock(socket, flags&unix.O_NONBLOCK != 0); err != nil {
		return err
	}
	_, err = c.ioctl(unix.SECCOMP_IOCTL_NOTIF_ADDFD, unsafe.Pointer(&newDescriptor{
		id: c.id, flags: unix.SECCOMP_ADDFD_FLAG_SETFD, source: uint32(socket), target: uint32(c.int(0)), openFlags: uint32(flags) & unix.O_CLOEXEC,
	}))
	return err
}

// dial connects a socket on this machine and waits for the result, also if it does not block.
func dial(socket, family int, to netip.AddrPort) error {
	var address unix.Sockaddr = &unix.SockaddrInet6{Addr: to.Addr().As16(), Port: int(to.Port())}
	if family == unix.AF_INET {
		address = &unix.SockaddrInet4{Addr: to.Addr().As4(), Port: int(to.Port())}
	}
	for {
		err := unix.Connect(socket, address)
		if errors.Is(err, unix.EISCONN) {
			return nil
		}
		if !errors.Is(err, unix.EINPROGRESS) && !errors.Is(err, unix.EALREADY) && !errors.Is(err, unix.EINTR) {
			return err
		}
		_, _ = unix.Poll([]unix.PollFd{{Fd: int32(socket), Events: unix.POLLOUT}}, -1) // the next connect tells
	}
}

// divert connects a socket to the Connector. The port exists for this one connection,
// so no other program can use the proxy.
func (c *call) divert(socket, family int, to netip.AddrPort) error {
	serve, err := c.spec.Connect(to)
	if err != nil {
		return err
	}
	listener, err := net.ListenTCP("tcp4", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return err
	}
	defer listener.Close()
	if family == unix.AF_INET6 {
		_ = unix.SetsockoptInt(socket, unix.IPPROTO_IPV6, unix.IPV6_V6ONLY, 0) // if it stays set, dial fails
	}
	if err := dial(socket, family, listener.Addr().(*net.TCPAddr).AddrPort()); err != nil {
		return err
	}
	if err := listener.SetDeadline(time.Now().Add(10 * time.Second)); err != nil {
		return err
	}
	for {
		conn, err := listener.AcceptTCP()
		if err != nil {
			return unix.ETIMEDOUT
		}
		if conn.RemoteAddr().(*net.TCPAddr).Port == localPort(socket) {
			go serve(conn)
			return nil
		}
		conn.Close()
	}
}

func localPort(socket int) int {
	switch address, _ := unix.Getsockname(socket); address := address.(type) {
	case *unix.SockaddrInet4:
		return address.Port
	case *unix.SockaddrInet6:
		return address.Port
	}
	return 0
}

// unixName returns a Unix socket's path, or its abstract name after a zero byte.
func unixName(raw []byte) (name string, abstract bool) {
	if len(raw) == 0 || raw[0] == 0 {
		return string(raw), true
	}
	raw, _, _ = bytes.Cut(raw, []byte{0})
	return string(raw), false
}

// connectUnix hands over a connection only if the command itself listens at its other end, or the Warden agrees.
// Docker, systemd, D-Bus and the owner's tmux would all run things outside the sandbox.
func (c *call) connectUnix(raw []byte) error {
	name, abstract := unixName(raw)
	if c.spec.Answer != nil {
		if serve := c.spec.Answer(c, name); serve != nil {
			return c.connectTo(serve)
		}
	}
	address := &unix.SockaddrUnix{Name: name}
	target := "@" + strings.Trim(name, "\x00")
	if !abstract {
		found, err := c.find(argument{dir: unix.AT_FDCWD, text: name}, 0)
		if err != nil {
			return err
		}
		address.Name, target = found.alias(), found.path
	}
	var err error
	for _, kind := range []int{unix.SOCK_STREAM, unix.SOCK_SEQPACKET} {
		var socket int
		if socket, err = c.keep(unix.Socket(unix.AF_UNIX, kind|unix.SOCK_CLOEXEC, 0)); err != nil {
			return err
		}
		if err = unix.Connect(socket, address); err != nil {
			continue
		}
		peer, err := unix.GetsockoptUcred(socket, unix.SOL_SOCKET, unix.SO_PEERCRED)
		if err != nil {
			return err
		}
		if _, bound := c.binders.Load(int(peer.Pid)); !bound && c.contact(BySocket, target, int(peer.Pid)) != nil {
			return unix.EACCES
		}
		return c.replace(socket)
	}
	return err
}

// connectTo joins the caller's socket to a function of the supervisor's.
func (c *call) connectTo(serve func(net.Conn)) error {
	ends, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer unix.Close(ends[0])
	ours := os.NewFile(uintptr(ends[1]), "socket")
	defer ours.Close()
	conn, err := net.FileConn(ours)
	if err != nil {
		return err
	}
	go serve(conn)
	return c.replace(ends[0])
}

// bind lets the call proceed. Landlock bounds where a socket can be made; this check
// only keeps it out of guarded folders inside those bounds.
func (c *call) bind() error {
	family, raw, err := c.address()
	if err != nil {
		return err
	}
	if family != unix.AF_UNIX {
		return errProceed
	}
	if name, abstract := unixName(raw); !abstract {
		at, err := c.locate(argument{dir: unix.AT_FDCWD, text: name})
		if err != nil {
			return err
		}
		if err := c.spec.Warden.Change(c, Change{Op: Create, Path: at.path()}, nil); err != nil {
			return err
		}
	}
	pid, _ := strconv.Atoi(processOf(c.tid))
	c.binders.Store(pid, true)
	return errProceed
}
