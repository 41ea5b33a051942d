package cell

import (
	"errors"
	"io"
	"net"
	"os"

	"golang.org/x/sys/unix"
)

// A request to the keeper is one of these bytes, with a link of its own as the first descriptor.
const (
	wantRun    = 'r' // three more descriptors; a Command goes over the link, and an outcome comes back
	wantSocket = 's' // a TCP socket of the cell's network comes back
)

type outcome struct {
	Status  int
	Failure string
}

func pair(kind int) (ours *net.UnixConn, theirs *os.File, err error) {
	fds, err := unix.Socketpair(unix.AF_UNIX, kind|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, nil, err
	}
	if ours, err = asConn(fds[0]); err != nil {
		unix.Close(fds[1])
		return nil, nil, err
	}
	return ours, os.NewFile(uintptr(fds[1]), "link"), nil
}

// asConn takes over a descriptor.
func asConn(fd int) (*net.UnixConn, error) {
	file := os.NewFile(uintptr(fd), "link")
	defer file.Close()
	conn, err := net.FileConn(file)
	if err != nil {
		return nil, err
	}
	return conn.(*net.UnixConn), nil
}

// receive reads one byte, and the descriptors that come with it.
func receive(conn *net.UnixConn) (kind byte, fds []int, err error) {
	data, control := make([]byte, 1), make([]byte, unix.CmsgSpace(4*4))
	n, size, _, _, err := conn.ReadMsgUnix(data, control)
	if err != nil || n == 0 {
		return 0, nil, errors.Join(err, io.ErrUnexpectedEOF)
	}
	messages, err := unix.ParseSocketControlMessage(control[:size])
	if err != nil || len(messages) != 1 {
		return 0, nil, errors.Join(err, unix.EBADMSG)
	}
	fds, err = unix.ParseUnixRights(&messages[0])
	return data[0], fds, err
}
