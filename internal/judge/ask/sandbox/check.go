package sandbox

import (
	"context"
	"fmt"
	"runtime"
)

// Installed is the part of Check that runs nothing: this is Linux, and it has bubblewrap.
func Installed() error {
	_, err := findBubblewrap(runtime.GOOS)
	return err
}

// Check starts an empty sandbox. Its error says what is in the way and how to mend it.
func Check(ctx context.Context) error {
	result, err := Run(ctx, Job{Argv: []string{"/bin/sh", "-c", ":"}})
	if err == nil && result.ExitCode != 0 {
		return fmt.Errorf("%w: /bin/sh does not run inside it: %s", ErrUnavailable, result.Stderr)
	}
	return err
}
