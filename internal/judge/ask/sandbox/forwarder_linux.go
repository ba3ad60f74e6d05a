package sandbox

import (
	"errors"
	"fmt"
	"math"
	"os"
	"strconv"

	"golang.org/x/sys/unix"
)

const (
	// forwarderPath is where this same executable is bound.
	forwarderPath = ownDir + "/forwarder"
	// controlFD is the forwarder's end of a socket pair to the host.
	controlFD   = 3
	gatewayPort = 8080
	// exitNotRun is the shell's code for a program that could not be started.
	exitNotRun = 127
)

// The entry point is in init so that any executable which can start a sandbox,
// a test included, can also be its forwarder.
func init() {
	if len(os.Args) > 2 && os.Args[0] == forwarderPath {
		fmt.Fprintln(os.Stderr, "overrule:", forward(os.Args[1], os.Args[2:]))
		os.Exit(exitNotRun)
	}
}

// forward passes two descriptors to the host, a socket that listens on the sandbox's
// loopback and the working folder, and then execs the program. So no process of ours
// stays inside, and no file of the host's is ever writable from there. It returns only
// on failure.
func forward(processes string, argv []string) error {
	if err := os.CopyFS(HomeDir, os.DirFS(ownDir+"/home")); err != nil {
		return err
	}
	if err := handOver(); err != nil {
		return err
	}
	if err := confine(processes); err != nil {
		return err
	}
	return fmt.Errorf("%s: %w", argv[0], unix.Exec(argv[0], argv, os.Environ()))
}

func handOver() error {
	listener, err := unix.Socket(unix.AF_INET, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	work, err := unix.Open(WorkDir, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	err = errors.Join(err,
		unix.Bind(listener, &unix.SockaddrInet4{Addr: [4]byte{127, 0, 0, 1}, Port: gatewayPort}),
		unix.Listen(listener, unix.SOMAXCONN))
	if err != nil {
		return err
	}
	rights := unix.UnixRights(listener, work)
	if err := unix.Sendmsg(controlFD, []byte{0}, rights, nil, 0); err != nil {
		return err
	}
	// A host that died before bubblewrap began to watch it would leave the program running,
	// so the program waits for one byte from the host.
	control := os.NewFile(controlFD, "control")
	defer control.Close()
	_, err = control.Read(make([]byte, 1))
	return err
}

func confine(processes string) error {
	limit, err := strconv.ParseUint(processes, 10, 64)
	if err != nil {
		return err
	}
	// The user's keyring and descriptors left open by a shell are both
	// inherited. These two calls fail only on kernels that lack or forbid them.
	_, _ = unix.KeyctlInt(unix.KEYCTL_JOIN_SESSION_KEYRING, 0, 0, 0, 0)
	_ = unix.CloseRange(controlFD, math.MaxInt32, unix.CLOSE_RANGE_CLOEXEC)

	var allowed unix.Rlimit
	if err := unix.Getrlimit(unix.RLIMIT_NPROC, &allowed); err != nil {
		return err
	}
	limit = min(limit, allowed.Max)
	return errors.Join(
		unix.Setrlimit(unix.RLIMIT_CORE, &unix.Rlimit{}),
		unix.Setrlimit(unix.RLIMIT_NPROC, &unix.Rlimit{Cur: limit, Max: limit}))
}
