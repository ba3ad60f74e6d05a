package episode

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/overrule/overrule/internal/base/process"
)

// withTimeout limits ctx to environment.timeout.
func (e *Environment) withTimeout(ctx context.Context) (context.Context, context.CancelFunc) {
	timeout := e.config.Environment.Timeout.Or(2 * time.Minute)
	return context.WithTimeoutCause(ctx,
		timeout, fmt.Errorf("gave up after %s (environment.timeout)", timeout))
}

// reset brings the application to the state in which the task starts.
func (e *Environment) reset(ctx context.Context, task *Task) error {
	if err := e.startApplication(ctx); err != nil {
		return fmt.Errorf("environment.start: %w", err)
	}
	if len(e.config.Environment.Reset) == 0 {
		return nil
	}
	ctx, cancel := e.withTimeout(ctx)
	defer cancel()
	command := e.command(e.config.Environment.Reset, map[string]string{"task_id": task.ID})
	if _, err := process.Run(ctx, command); err != nil {
		return fmt.Errorf("environment.reset: %w", err)
	}
	return nil
}

// applicationError returns the error with which the application exited, if it has. A start
// command that exits with 0 has put the application in the background.
func (e *Environment) applicationError() error {
	if e.application == nil {
		return nil
	}
	select {
	case <-e.application.Exited():
		return e.application.Err()
	default:
		return nil
	}
}

func (e *Environment) startApplication(ctx context.Context) (err error) {
	if len(e.config.Environment.Start) == 0 || e.application != nil && e.applicationError() == nil {
		return nil
	}
	if e.application != nil {
		e.application.Close()
	}
	ctx, cancel := e.withTimeout(ctx)
	defer cancel()
	e.application = nil
	if e.url != nil && e.isUp(ctx) {
		return fmt.Errorf("something else already answers at %s: stop it, or leave start out",
			e.url.Redacted())
	}
	e.application, err = process.Start(e.command(e.config.Environment.Start, nil))
	if err != nil {
		return err
	}
	for e.url != nil && !e.isUp(ctx) {
		if err := cmp.Or(e.applicationError(), context.Cause(ctx)); err != nil {
			e.application.Close()
			return fmt.Errorf("nothing answers at %s: %w", e.url.Redacted(), err)
		}
		time.Sleep(50 * time.Millisecond)
	}
	return nil
}

func (e *Environment) isUp(ctx context.Context) bool {
	status, err := e.status(ctx)
	return err == nil && status < http.StatusInternalServerError
}

// status returns the HTTP status at the application's address.
func (e *Environment) status(ctx context.Context) (int, error) {
	ctx, cancel := e.withTimeout(ctx)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, e.url.String(), nil)
	if err != nil {
		return 0, err
	}
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		return 0, err
	}
	return response.StatusCode, response.Body.Close()
}
