package sandbox

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

// nobody is the user that starts bubblewrap when Overrule runs as root. A sandbox that
// root starts is still root to the kernel: it ignores the limit on processes and owns
// the system's files.
var nobody = &syscall.Credential{Uid: 65534, Gid: 65534}

// exposeToNobody makes the mounts' sources reachable by nobody, though they lie
// in folders such as /root. It binds them under the temporary folder in a mount
// namespace that only the calling thread has, so the caller must have locked
// the thread and must never unlock it.
func exposeToNobody(dir string, mounts []mount) ([]mount, error) {
	if err := unix.Unshare(unix.CLONE_NEWNS); errors.Is(err, unix.EPERM) {
		// Root in a container cannot mount. The sources must then be readable as they lie.
		return mounts, os.Chown(dir, int(nobody.Uid), int(nobody.Gid))
	} else if err != nil {
		return nil, err
	}
	if err := unix.Mount("", "/", "", unix.MS_REC|unix.MS_SLAVE, ""); err != nil {
		return nil, err
	}
	// The sources are opened first, since the mount on stagingDir hides those that lie in /tmp.
	sources := make([]*os.File, len(mounts))
	for i, m := range mounts {
		source, err := os.OpenFile(m.source, unix.O_PATH, 0)
		if err != nil {
			return nil, err
		}
		defer source.Close()
		sources[i] = source
	}
	const stagingDir = "/tmp"
	if err := unix.Mount("tmpfs", stagingDir, "tmpfs", 0, "mode=755"); err != nil {
		return nil, err
	}
	exposed := make([]mount, len(mounts))
	for i, source := range sources {
		exposed[i] = mount{filepath.Join(stagingDir, strconv.Itoa(i)), mounts[i].inside}
		if err := bindAt(source, exposed[i].source); err != nil {
			return nil, fmt.Errorf("bind %s: %w", source.Name(), err)
		}
	}
	return exposed, nil
}

func bindAt(source *os.File, path string) error {
	info, err := source.Stat()
	if err != nil {
		return err
	}
	if info.IsDir() {
		err = os.Mkdir(path, 0o755)
	} else {
		err = os.WriteFile(path, nil, 0o644)
	}
	if err != nil {
		return err
	}
	opened := fmt.Sprintf("/proc/self/fd/%d", source.Fd())
	return unix.Mount(opened, path, "", unix.MS_BIND|unix.MS_REC, "")
}
