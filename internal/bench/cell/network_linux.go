package cell

import (
	"fmt"
	"io"
	"net"
	"os"

	"golang.org/x/sys/unix"
)

// Expose makes a port on this machine's loopback answer in the cell, under the same number.
func (c *Cell) Expose(port int) error {
	socket, err := c.socket()
	if err != nil {
		return err
	}
	defer socket.Close()
	_ = unix.SetsockoptInt(int(socket.Fd()), unix.SOL_SOCKET, unix.SO_REUSEADDR, 1) // it matters only for a port that was withdrawn
	if err = unix.Bind(int(socket.Fd()), loopback(port)); err == nil {
		err = unix.Listen(int(socket.Fd()), unix.SOMAXCONN)
	}
	if err != nil {
		return fmt.Errorf("cannot expose port %d: %w", port, err)
	}
	listener, err := net.FileListener(socket)
	if err != nil {
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.listeners[port] = listener
	go func() {
		for {
			inside, err := listener.Accept()
			if err != nil {
				return
			}
			go relay(inside.(*net.TCPConn), port)
		}
	}()
	return nil
}

// Withdraw undoes Expose, before the port can fall to another server.
func (c *Cell) Withdraw(port int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if listener := c.listeners[port]; listener != nil {
		listener.Close()
		delete(c.listeners, port)
	}
}

// Dial connects to a server that runs in the cell.
func (c *Cell) Dial(port int) (net.Conn, error) {
	socket, err := c.socket()
	if err != nil {
		return nil, err
	}
	defer socket.Close()
	for err = unix.EINTR; err == unix.EINTR; { //nolint:errorlint // a bare errno
		err = unix.Connect(int(socket.Fd()), loopback(port))
	}
	if err != nil {
		return nil, fmt.Errorf("port %d of the cell: %w", port, err)
	}
	return net.FileConn(socket)
}

// socket stays in the cell's network, whichever process uses it.
func (c *Cell) socket() (*os.File, error) {
	link, err := c.ask(wantSocket)
	if err != nil {
		return nil, err
	}
	defer link.Close()
	_, fds, err := receive(link)
	if err != nil {
		return nil, fmt.Errorf("the cell gave no socket: %w", err)
	}
	return os.NewFile(uintptr(fds[0]), "socket"), nil
}

func loopback(port int) *unix.SockaddrInet4 {
	return &unix.SockaddrInet4{Addr: [4]byte{127, 0, 0, 1}, Port: port}
}

func relay(inside *net.TCPConn, port int) {
	defer inside.Close()
	outside, err := net.DialTCP("tcp4", nil, &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: port})
	if err != nil {
		return
	}
	defer outside.Close()
	pass := func(to, from *net.TCPConn) {
		_, _ = io.Copy(to, from) // either end sees a broken connection for itself
		_ = to.CloseWrite()
	}
	sent := make(chan struct{})
	go func() {
		pass(outside, inside)
		close(sent)
	}()
	pass(inside, outside)
	<-sent
}

func raiseLoopback() error {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer unix.Close(socket)
	request, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	request.SetUint16(unix.IFF_UP | unix.IFF_LOOPBACK | unix.IFF_RUNNING)
	return unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request)
}
