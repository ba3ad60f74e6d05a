package sandbox

import (
	"errors"
	"fmt"
	"os"
	"os/user"
	"path/filepath"
	"slices"
)

// Private names what a sandbox must not see, beyond the user's home folder and
// the temporary folder, which holds the evidence of other trials.
type Private struct {
	// Study may not be bound whole. A folder of tools within it may.
	Study string
	// Store is the part of the study with the labels; nothing within it may be bound.
	Store string
}

// systemPaths are what every sandbox sees of the host. /usr is not bound whole,
// since people keep their own work in /usr/src and /usr/local.
var systemPaths = []string{
	"/usr/bin", "/usr/sbin", "/usr/lib", "/usr/lib32", "/usr/lib64",
	"/usr/libexec", "/usr/share", "/usr/include",
	"/bin", "/sbin", "/lib", "/lib32", "/lib64",
	"/etc/alternatives", "/etc/ld.so.cache",
}

// liveDirs hold the sockets, devices and processes of the host. A read-only
// bind does not stop a connection to a socket.
var liveDirs = []string{"/proc", "/sys", "/dev", "/run"}

// ownDirs are the sandbox's own, and would be covered by a bind.
var ownDirs = []string{TaskDir, WorkDir, HomeDir, ownDir, "/tmp", "/etc"}

// ownDir holds the forwarder and what it needs.
const ownDir = "/.overrule"

// Check refuses binds that would expose something private, by whatever link they are named.
func (p Private) Check(binds []string) error {
	type folder struct{ name, path string }
	whole := []folder{
		{"the study", p.Study},
		{"the study's store", p.Store},
		{"the temporary folder", os.TempDir()},
	}
	for _, home := range homes() {
		whole = append(whole, folder{"the whole home folder", home})
	}
	for _, private := range whole {
		above := ancestry(private.path)
		for _, bind := range slices.Concat(binds, systemPaths) {
			if among(above, bind) {
				return fmt.Errorf("%s cannot be bound into the sandbox: it holds %s, %s",
					bind, private.name, private.path)
			}
		}
	}
	for _, bind := range binds {
		if err := p.checkBind(bind); err != nil {
			return fmt.Errorf("%s cannot be bound into the sandbox: %w", bind, err)
		}
	}
	return nil
}

func (p Private) checkBind(bind string) error {
	info, err := os.Stat(bind)
	switch {
	case err != nil:
		return err
	case !filepath.IsAbs(bind):
		return errors.New("the path is not absolute")
	case !info.IsDir() && !info.Mode().IsRegular():
		return errors.New("it is neither a file nor a folder")
	}
	above := ancestry(bind)
	if among(above, p.Store) {
		return errors.New("it is part of the study's store")
	}
	for _, dir := range liveDirs {
		if among(above, dir) {
			return fmt.Errorf("%s holds the host's processes, devices or sockets", dir)
		}
	}
	for _, dir := range ownDirs {
		if within(dir, bind) {
			return fmt.Errorf("the sandbox has its own %s", dir)
		}
	}
	return nil
}

func homes() []string {
	found := []string{os.Getenv("HOME")}
	// A service account's home may be a system folder such as /usr/sbin.
	if account, err := user.Current(); err == nil {
		found = append(found, account.HomeDir)
	}
	return slices.DeleteFunc(found, func(home string) bool {
		return slices.Contains(systemPaths, home)
	})
}

// ancestry lists the file that path leads to and every folder above it.
func ancestry(path string) []os.FileInfo {
	if path == "" {
		return nil
	}
	path, err := filepath.Abs(path)
	if err != nil {
		return nil
	}
	path, err = filepath.EvalSymlinks(path)
	if err != nil {
		return nil
	}
	var infos []os.FileInfo
	for last := ""; path != last; last, path = path, filepath.Dir(path) {
		if info, err := os.Stat(path); err == nil {
			infos = append(infos, info)
		}
	}
	return infos
}

func among(infos []os.FileInfo, path string) bool {
	info, err := os.Stat(path)
	same := func(other os.FileInfo) bool { return os.SameFile(info, other) }
	return err == nil && slices.ContainsFunc(infos, same)
}

// within reports whether path is dir or lies in it, going by their names.
func within(path, dir string) bool {
	rel, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(rel)
}

// InSystem reports whether every sandbox sees the file at path without a bind.
func InSystem(path string) bool {
	return slices.ContainsFunc(systemPaths, func(dir string) bool { return within(path, dir) })
}
