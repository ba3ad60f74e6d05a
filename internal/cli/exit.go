package cli

import (
	"errors"
	"fmt"

	"github.com/overrule/overrule/internal/base/bad"
)

// The exit codes.
const (
	exitDone       = 0
	exitUnfinished = 1
	exitBadInput   = 2
	exitUnsound    = 3
)

// unsoundError is a missed gate or an unsound measurement.
type unsoundError struct{ error }

func unsoundf(format string, args ...any) error { return unsoundError{fmt.Errorf(format, args...)} }

// exitCode is the code for the error of a command that had started.
func exitCode(err error) int {
	if _, unsound := errors.AsType[unsoundError](err); unsound {
		return exitUnsound
	}
	if bad.Is(err) {
		return exitBadInput
	}
	return exitUnfinished
}
