package bucket

import (
	"context"
	"crypto/rand"
	"errors"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// folder is a bucket on a file system that the machines share.
type folder string

func openFolder(u *url.URL) (objects, string, error) {
	if u.Host != "" && u.Host != "localhost" || u.Path == "" || u.RawQuery != "" {
		return nil, "", errors.New("a folder's URL has three slashes and then its whole path, " +
			"as in file:///mnt/shared/overrule")
	}
	clean := url.URL{Scheme: "file", Path: path.Clean(u.Path)}
	root := clean.Path
	if onDrive := strings.TrimPrefix(root, "/"); filepath.VolumeName(onDrive) != "" {
		root = onDrive
	}
	return folder(filepath.FromSlash(root)), clean.String(), nil
}

func (f folder) read(_ context.Context, key string) ([]byte, error) {
	return os.ReadFile(filepath.Join(string(f), key))
}

// write leaves the permissions to the umask, since the machines may run as different users.
func (f folder) write(_ context.Context, key string, data []byte) error {
	name := filepath.Join(string(f), key)
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	partial := name + ".partial-" + rand.Text()
	err := os.WriteFile(partial, data, 0o666)
	if err == nil {
		err = os.Rename(partial, name)
	}
	if err != nil {
		_ = os.Remove(partial) // it may never have been made
	}
	return err
}
