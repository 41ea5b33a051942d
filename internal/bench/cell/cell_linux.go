package cell

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"
)

// Cell is the outside of a cell. Its methods may be called at once.
type Cell struct {
	keeper  *exec.Cmd
	control *net.UnixConn

	mu        sync.Mutex
	listeners map[int]net.Listener
}

// Open builds a cell, or says why this machine has none.
func Open(spec Spec) (*Cell, error) {
	control, inner, err := pair(unix.SOCK_SEQPACKET)
	if err != nil {
		return nil, err
	}
	encoded, _ := json.Marshal(spec) // strings only
	var complaint strings.Builder
	keeper := &exec.Cmd{Path: spec.Binary, Args: []string{keeperName, string(encoded)}, Env: []string{"GOMAXPROCS=1"},
		Stderr: &complaint, ExtraFiles: []*os.File{inner}}
	keeper.SysProcAttr = &syscall.SysProcAttr{
		Setsid:      true,
		Cloneflags:  unix.CLONE_NEWUSER | unix.CLONE_NEWNS | unix.CLONE_NEWNET | unix.CLONE_NEWPID | unix.CLONE_NEWIPC,
		UidMappings: []syscall.SysProcIDMap{{ContainerID: os.Geteuid(), HostID: os.Geteuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{ContainerID: os.Getegid(), HostID: os.Getegid(), Size: 1}},
		AmbientCaps: []uintptr{unix.CAP_SYS_ADMIN, unix.CAP_NET_ADMIN, unix.CAP_SETPCAP},
	}
	err = keeper.Start()
	inner.Close()
	if err != nil {
		control.Close()
		return nil, fmt.Errorf("this system gives no user namespaces (%w)", err)
	}
	c := &Cell{keeper: keeper, control: control, listeners: map[int]net.Listener{}}
	if _, err := control.Read(make([]byte, 1)); err != nil {
		c.Close()
		return nil, fmt.Errorf("this system's namespaces cannot be set up (%s)", strings.TrimSpace(complaint.String()))
	}
	return c, nil
}

// Close ends every process in the cell, and waits for that.
func (c *Cell) Close() {
	c.control.Close()
	_ = c.keeper.Process.Kill() // the kernel ends the rest with it
	_ = c.keeper.Wait()
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, listener := range c.listeners {
		listener.Close()
	}
}

// Run runs a command and returns its status as a shell would. Cancelling ends its process group.
func (c *Cell) Run(ctx context.Context, command Command) (status int, err error) {
	link, err := c.ask(wantRun, command.Files[:]...)
	if err != nil {
		return 0, err
	}
	defer link.Close()
	defer context.AfterFunc(ctx, func() { link.Close() })()
	var ended outcome
	if err = json.NewEncoder(link).Encode(command); err == nil {
		err = json.NewDecoder(link).Decode(&ended)
	}
	switch {
	case ctx.Err() != nil:
		return 0, context.Cause(ctx)
	case err != nil:
		return 0, fmt.Errorf("the cell has ended: %w", err)
	case ended.Failure != "":
		return 0, errors.New(ended.Failure)
	}
	return ended.Status, nil
}

// ask hands the keeper a request with its files, and returns the link for the rest of it.
func (c *Cell) ask(kind byte, files ...*os.File) (*net.UnixConn, error) {
	link, inner, err := pair(unix.SOCK_STREAM)
	if err != nil {
		return nil, err
	}
	defer inner.Close()
	fds := []int{int(inner.Fd())}
	for _, file := range files {
		fds = append(fds, int(file.Fd()))
	}
	if _, _, err := c.control.WriteMsgUnix([]byte{kind}, unix.UnixRights(fds...), nil); err != nil {
		link.Close()
		return nil, fmt.Errorf("the cell has ended: %w", err)
	}
	return link, nil
}
