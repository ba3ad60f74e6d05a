package sandbox

import (
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"

	"golang.org/x/net/netutil"
	"golang.org/x/sys/unix"
)

// maxConnections keeps one sandbox from using up the host's descriptors.
const maxConnections = 64

// control is the socket pair between the host and the forwarder, with the descriptors
// that the host has received over it.
type control struct {
	outer, inner *os.File
	server       *http.Server
	work         *os.File
}

func newControl() (*control, error) {
	pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	return &control{
		outer: os.NewFile(uintptr(pair[0]), "control"),
		inner: os.NewFile(uintptr(pair[1]), "control"),
	}, nil
}

// serve waits for the forwarder, serves its socket and lets the program start.
func (c *control) serve(gateway http.Handler) error {
	fds, err := receive(c.outer)
	if err != nil {
		return err
	}
	socket := os.NewFile(uintptr(fds[0]), "gateway")
	defer socket.Close()
	c.work = os.NewFile(uintptr(fds[1]), WorkDir)
	if gateway != nil {
		listener, err := net.FileListener(socket)
		if err != nil {
			return err
		}
		c.server = &http.Server{Handler: gateway, ErrorLog: log.New(io.Discard, "", 0)}
		go func() { _ = c.server.Serve(netutil.LimitListener(listener, maxConnections)) }()
	}
	_, err = c.outer.Write([]byte{0})
	return err
}

func receive(socket *os.File) ([]int, error) {
	rights := make([]byte, unix.CmsgSpace(2*4))
	fd := int(socket.Fd())
	_, n, _, _, err := unix.Recvmsg(fd, make([]byte, 1), rights, unix.MSG_CMSG_CLOEXEC)
	if errors.Is(err, unix.EINTR) {
		return receive(socket)
	}
	if err != nil {
		return nil, err
	}
	if messages, _ := unix.ParseSocketControlMessage(rights[:n]); len(messages) == 1 {
		if fds, _ := unix.ParseUnixRights(&messages[0]); len(fds) == 2 {
			return fds, nil
		}
	}
	return nil, errors.New("it ended without a word")
}

// readAnswer takes a file from the working folder, which outlives the sandbox
// while it is held open. A link would be followed on the host, and a pipe would
// never end, so only a plain file of a bounded size is read.
func (c *control) readAnswer(name string) ([]byte, error) {
	const flags = unix.O_RDONLY | unix.O_NOFOLLOW | unix.O_NONBLOCK | unix.O_CLOEXEC
	fd, err := unix.Openat(int(c.work.Fd()), name, flags, 0)
	if errors.Is(err, unix.ELOOP) {
		return nil, fmt.Errorf("%s is a link, not a plain file", name)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	file := os.NewFile(uintptr(fd), name)
	defer file.Close()
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a plain file", name)
	}
	data, err := io.ReadAll(io.LimitReader(file, maxAnswerBytes+1))
	if len(data) > maxAnswerBytes {
		return nil, fmt.Errorf("%s is larger than %d bytes", name, maxAnswerBytes)
	}
	return data, err
}

func (c *control) close() {
	if c.server != nil {
		c.server.Close()
	}
	c.work.Close()
	c.outer.Close()
}
