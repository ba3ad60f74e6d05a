package temporal

import (
	"context"
	"fmt"

	"go.temporal.io/api/serviceerror"

	"github.com/overrule/overrule/internal/campaign/job"
	"github.com/overrule/overrule/internal/campaign/relay"
	"github.com/overrule/overrule/internal/data/verdict"
)

// Collect cancels the call if ctx ends, and then waits a little for what it cost.
func (s *submitter) Collect(ctx context.Context, ticket string) (verdict.Attempt, error) {
	result, err := s.finalResult(ctx, ticket)
	if err != nil && ctx.Err() != nil {
		grace := requestTimeout + heartbeatInterval(s.Heartbeat)
		last, cancel := context.WithTimeout(context.WithoutCancel(ctx), grace)
		defer cancel()
		// The error is not needed: finalResult shows whether the job was cancelled.
		_ = s.client.CancelWorkflow(last, workflowID(ticket), "")
		result, err = s.finalResult(last, ticket)
	}
	switch {
	case err != nil:
		return verdict.Attempt{}, &job.Unanswered{Err: err, Pending: true}
	case result == "":
		return verdict.Attempt{}, &job.Unanswered{Err: job.ErrRecalled}
	}
	return s.fetch(ctx, result)
}

// finalResult returns the hash of a job's result, or "" once there can be none. A worker
// writes its note and then asks the server whether the job still stands, so after
// the workflow has ended, the note shows any call that has begun or ever will.
func (s *submitter) finalResult(ctx context.Context, ticket string) (string, error) {
	for ctx.Err() == nil {
		note, err := relay.AwaitNote(ctx, s.bucket, ticket)
		if err != nil || note.Result != "" {
			return note.Result, err
		}
		if err := s.terminate(ctx, ticket); err != nil {
			return "", err
		}
		if again, err := relay.ReadNote(ctx, s.bucket, ticket); err != nil || again == note {
			return "", err
		}
	}
	return "", ctx.Err()
}

func (s *submitter) terminate(ctx context.Context, ticket string) error {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	err := s.client.TerminateWorkflow(ctx, workflowID(ticket), "", "taken back by the submitter")
	if err != nil && !is[*serviceerror.NotFound](err) {
		return fmt.Errorf("the Temporal server at %s did not take a job back: %w", s.Server, err)
	}
	return nil
}

// fetch retries, since a shared folder may show a new file late.
func (s *submitter) fetch(ctx context.Context, hash string) (verdict.Attempt, error) {
	result, err := relay.Fetch(s.bucket, hash, s.Blobs)
	if err != nil {
		err = relay.Retry(ctx, func() (err error) {
			result, err = relay.Fetch(s.bucket, hash, s.Blobs)
			return err
		})
	}
	switch {
	case err != nil:
		err = fmt.Errorf("fetching a result from %s: %w", s.bucket, err)
		return verdict.Attempt{}, &job.Unanswered{Err: err, Pending: true}
	case result.Stop != "":
		return result.Attempt, fmt.Errorf("on the worker %s: %s", result.Worker, result.Stop)
	}
	return result.Attempt, nil
}
