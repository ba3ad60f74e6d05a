package servertest

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"testing"
)

// Temporal starts a development server for a test.
func Temporal(t testing.TB) *Server { return forTest(t, StartTemporal) }

// StartTemporal starts a development server that keeps its state in dir.
func StartTemporal(programs, dir string) (*Server, error) {
	ports, err := freePorts(3)
	if err != nil {
		return nil, err
	}
	s := &Server{
		Address: "127.0.0.1:" + ports[0], dir: dir,
		env: []string{"HOME=" + dir, "TEMPORAL_VERSION_CHECK_DISABLED=1"},
		args: []string{
			filepath.Join(programs, "temporal"), "server", "start-dev", "--headless",
			"--ip", "127.0.0.1",
			"--port", ports[0], "--http-port", ports[1], "--metrics-port", ports[2],
			"--db-filename", filepath.Join(dir, "temporal.db"),
			"--sqlite-pragma", "journal_mode=WAL", "--sqlite-pragma", "synchronous=OFF",
			"--dynamic-config-value", "frontend.enableServerVersionCheck=false",
		},
		ready: func() error {
			said, err := os.ReadFile(filepath.Join(dir, "log"))
			if err == nil && !bytes.Contains(said, []byte("Metrics:")) {
				return errors.New("it has not printed its addresses")
			}
			return err
		},
	}
	return s, s.Start()
}
