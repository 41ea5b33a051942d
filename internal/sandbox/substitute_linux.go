package sandbox

import (
	"io/fs"
	"os"
	"slices"
	"strconv"
	"unsafe"

	"golang.org/x/sys/unix"
)

// textFile has the mode of the file that it stands for, which programs check and copy.
func textFile(text string, mode uint32) (fd int, err error) {
	if fd, err = unix.MemfdCreate("text", unix.MFD_CLOEXEC); err != nil {
		return 0, err
	}
	if _, err = unix.Pwrite(fd, []byte(text), 0); err == nil {
		err = unix.Fchmod(fd, mode&uint32(fs.ModePerm))
	}
	if err != nil {
		unix.Close(fd)
	}
	return fd, err
}

func (c *call) handText(text string, flags int, mode uint32) error {
	fd, err := textFile(text, mode)
	if err != nil {
		return err
	}
	return c.hand(fd, flags&unix.O_CLOEXEC != 0)
}

// handDraft opens the text anew for each side, since only then does the kernel know whether it still has a writer.
func (c *call) handDraft(found *node, editable Editable, flags int) error {
	if err := c.mayWrite(found); err != nil {
		return err
	}
	text, err := c.keep(textFile(string(editable.Substitute), found.stat.Mode|0o600))
	if err != nil {
		return err
	}
	theirs, err := unix.Openat(c.descriptors, strconv.Itoa(text), flags&unix.O_APPEND|unix.O_RDWR|unix.O_CLOEXEC, 0)
	if err != nil {
		return err
	}
	ours, err := os.Open("/proc/self/fd/" + strconv.Itoa(text))
	if err != nil {
		unix.Close(theirs)
		return err
	}
	editable.Take(ours)
	return c.hand(theirs, flags&unix.O_CLOEXEC != 0)
}

// GNU's copiers give up unless what they opened is the file that they looked at. They get that file, in a mode that
// neither reads nor writes. At their next call, which opens the target, the substitute takes its place.
var copiers = []string{"/usr/bin/cp", "/bin/cp", "/usr/bin/gnucp", "/usr/bin/install", "/usr/bin/gnuinstall"}

// exchange is a substitute that waits for a thread's next call.
type exchange struct {
	text, number int
}

func (c *call) handSubstitute(found *node, text string, flags int) error {
	if !slices.Contains(copiers, c.Program()) {
		return c.handText(text, flags, found.stat.Mode)
	}
	sealed, err := c.keep(unix.Openat(c.descriptors, strconv.Itoa(found.fd), unix.O_ACCMODE|unix.O_NONBLOCK|unix.O_CLOEXEC, 0))
	if err != nil {
		return c.handText(text, flags, found.stat.Mode)
	}
	waiting, err := textFile(text, found.stat.Mode)
	if err != nil {
		return err
	}
	number, err := c.ioctl(unix.SECCOMP_IOCTL_NOTIF_ADDFD, unsafe.Pointer(&newDescriptor{id: c.id, source: uint32(sealed), openFlags: unix.O_CLOEXEC}))
	if err != nil {
		unix.Close(waiting)
		return err
	}
	c.exchanges[c.tid] = exchange{waiting, int(number)}
	c.release()
	_, _ = c.ioctl(unix.SECCOMP_IOCTL_NOTIF_SEND, unsafe.Pointer(&response{id: c.id, value: int64(number)}))
	return errAnswered
}

// completeExchange is told of each call before it is handled.
func (c *call) completeExchange() {
	waiting, found := c.exchanges[c.tid]
	if !found {
		return
	}
	delete(c.exchanges, c.tid)
	defer unix.Close(waiting.text)
	// The thread's number may have gone to another program.
	if slices.Contains(copiers, c.Program()) {
		added := newDescriptor{id: c.id, flags: unix.SECCOMP_ADDFD_FLAG_SETFD, source: uint32(waiting.text), target: uint32(waiting.number), openFlags: unix.O_CLOEXEC}
		_, _ = c.ioctl(unix.SECCOMP_IOCTL_NOTIF_ADDFD, unsafe.Pointer(&added)) // without it the copier's read fails
	}
}
