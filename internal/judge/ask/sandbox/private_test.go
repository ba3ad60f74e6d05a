//go:build unix

package sandbox

import (
	"errors"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestBindsThatWouldExposeSomethingAreRefused(t *testing.T) {
	root := t.TempDir()
	t.Chdir(root)
	for _, dir := range []string{"project/study/store/blobs", "project/study/tools", "project/study-tools", "users/me/.local"} {
		if err := os.MkdirAll(dir, 0o755); err != nil {
			t.Fatal(err)
		}
	}
	socket, err := net.Listen("unix", "s")
	if err := errors.Join(err, os.Symlink("project", "link")); err != nil {
		t.Fatal(err)
	}
	defer socket.Close()
	t.Setenv("HOME", filepath.Join(root, "users/me"))
	private := Private{Study: "link/study", Store: "link/study/store"}
	for bind, want := range map[string]string{
		"project/study":             "holds the study",
		"project":                   "holds the study",
		"link":                      "holds the study",
		"project/study/store":       "store",
		"project/study/store/blobs": "store",
		"users/me":                  "whole home folder",
		"users":                     "whole home folder",
		"s":                         "neither a file nor a folder",
		"absent":                    "no such file",
		"project/study/tools":       "",
		"project/study-tools":       "",
		"users/me/.local":           "",
	} {
		err := private.Check([]string{filepath.Join(root, bind)})
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", bind, err, want)
		}
	}
}

func TestAStudyInASystemFolderIsRefused(t *testing.T) {
	if err := (Private{Study: "/usr/share"}).Check(nil); err == nil || !strings.Contains(err.Error(), "holds the study") {
		t.Errorf("got %v", err)
	}
}

func TestOtherSystemsAreToldWhy(t *testing.T) {
	_, err := findBubblewrap("darwin")
	if !errors.Is(err, ErrUnavailable) || !strings.Contains(err.Error(), "only on Linux, and this is darwin") {
		t.Errorf("got %v", err)
	}
}
