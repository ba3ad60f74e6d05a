package sandbox

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"syscall"
)

// mount is a host path that is bound read-only.
type mount struct{ source, inside string }

var etcFiles = map[string][]byte{
	"passwd": []byte("judge:x:1000:1000::" + HomeDir + ":/bin/bash\n"),
	"group":  []byte("judge:x:1000:\n"),
	"hosts":  []byte("127.0.0.1 localhost judge\n"),
}

// layOut writes the job's files into dir and lists all that is to be bound.
func layOut(dir string, job Job) ([]mount, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	var mounts []mount
	for _, folder := range []struct {
		inside string
		files  map[string][]byte
		mode   fs.FileMode
	}{
		{TaskDir, job.Task, 0o644},
		{ownDir + "/home", job.Home, 0o644},
		{ScriptDir, job.Scripts, 0o755},
		{"/etc", etcFiles, 0o644},
	} {
		source := filepath.Join(dir, filepath.Base(folder.inside))
		if err := writeTree(source, folder.files, folder.mode); err != nil {
			return nil, err
		}
		if folder.inside != "/etc" {
			mounts = append(mounts, mount{source, folder.inside})
		}
	}
	for name := range etcFiles {
		mounts = append(mounts, mount{filepath.Join(dir, "etc", name), "/etc/" + name})
	}
	mounts = append(mounts, mount{self, forwarderPath})
	for _, bind := range outermost(job.Binds) {
		mounts = append(mounts, mount{bind, bind})
	}
	return mounts, nil
}

// outermost drops the paths that another bind already shows.
func outermost(binds []string) []string {
	var kept []string
	for _, bind := range slices.Sorted(slices.Values(binds)) {
		shows := func(dir string) bool { return within(bind, dir) }
		if !InSystem(bind) && !slices.ContainsFunc(kept, shows) {
			kept = append(kept, bind)
		}
	}
	return kept
}

// writeTree makes dir, with files that any user can read whatever the umask is.
func writeTree(dir string, files map[string][]byte, mode fs.FileMode) error {
	if mode&0o111 != 0 && len(files) > 0 {
		// A fork in the meantime would hold a program open for writing, and it could not be run.
		syscall.ForkLock.RLock()
		defer syscall.ForkLock.RUnlock()
	}
	if err := os.Mkdir(dir, 0o755); err != nil {
		return err
	}
	for name, data := range files {
		if !filepath.IsLocal(name) {
			return fmt.Errorf("%w: %q leads out of its folder", ErrBadFile, name)
		}
		path := filepath.Join(dir, name)
		err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, data, mode))
		if err != nil {
			return fmt.Errorf("%w: %w", ErrBadFile, err)
		}
	}
	return filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() {
			return os.Chmod(path, 0o755)
		}
		return os.Chmod(path, mode)
	})
}

// arguments is bubblewrap's command line.
func arguments(job Job, mounts []mount) []string {
	args := []string{
		"--unshare-all", "--unshare-user", "--disable-userns",
		"--cap-drop", "ALL", "--uid", "1000", "--gid", "1000",
		"--die-with-parent", "--new-session", "--hostname", "judge",
		"--proc", "/proc", "--dev", "/dev",
	}
	size := strconv.FormatInt(cmp.Or(job.Limits.FolderBytes, defaultFolderBytes), 10)
	for _, dir := range []string{"/tmp", "/dev/shm", HomeDir, WorkDir} {
		args = append(args, "--size", size, "--tmpfs", dir)
	}
	for _, path := range systemPaths {
		target, err := os.Readlink(path)
		if err == nil && InSystem(filepath.Join(filepath.Dir(path), target)) {
			args = append(args, "--symlink", target, path)
		} else {
			args = append(args, "--ro-bind-try", path, path)
		}
	}
	for _, m := range mounts {
		args = append(args, "--ro-bind", m.source, m.inside)
	}
	// Both are tmpfs of no set size, and writable until now.
	args = append(args, "--remount-ro", "/dev", "--remount-ro", "/")
	args = append(args, "--chdir", WorkDir, "--clearenv")

	env := map[string]string{"HOME": HomeDir, "LANG": "C.UTF-8", "PATH": SystemPath}
	maps.Copy(env, job.Env)
	for _, name := range slices.Sorted(maps.Keys(env)) {
		args = append(args, "--setenv", name, env[name])
	}
	processes := cmp.Or(job.Limits.Processes, defaultProcesses)
	args = append(args, "--", forwarderPath, strconv.Itoa(processes))
	return append(args, job.Argv...)
}
