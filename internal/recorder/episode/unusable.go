package episode

import (
	"fmt"
)

// The causes of an unusable episode. They are stored.
const (
	causeEnvironment = "environment"
	causeAlreadyDone = "already_done"
	causeChecker     = "checker"
	causeAgent       = "agent"
)

// Unusable is an episode that says nothing about the agent, so no run is kept.
type Unusable struct {
	Cause string
	Err   error
}

func (u *Unusable) Error() string { return u.Err.Error() }

func unusablef(cause, format string, args ...any) error {
	return &Unusable{Cause: cause, Err: fmt.Errorf(format, args...)}
}
