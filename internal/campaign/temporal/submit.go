package temporal

import (
	"context"
	"errors"
	"fmt"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/temporal"

	"github.com/overrule/overrule/internal/campaign/job"
	"github.com/overrule/overrule/internal/campaign/relay"
	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/judge"
	"github.com/overrule/overrule/internal/judge/ask/retry"
)

// submitter is a job.Remote.
type submitter struct {
	*connection
	job.Submission
	sender  *relay.Sender
	watches map[string]*workerWatch
	// wanted ends when jobs that have not begun are no longer wanted.
	wanted context.Context
	recall context.CancelCauseFunc
}

// Submit needs no model's key.
func (Fleet) Submit(ctx context.Context, site job.Site, submission job.Submission) (job.Remote, error) {
	l, err := connect(ctx, site, discardLogger)
	if err != nil {
		return nil, err
	}
	s := &submitter{connection: l, Submission: submission, sender: relay.NewSender(submission.Blobs, l.bucket), watches: map[string]*workerWatch{}}
	s.wanted, s.recall = context.WithCancelCause(context.WithoutCancel(ctx))
	return s, nil
}

func (s *submitter) Bucket() string { return s.bucket.String() }

func (s *submitter) Recall() { s.recall(job.ErrRecalled) }

func (s *submitter) Close() {
	s.Recall()
	s.client.Close()
}

func (s *submitter) Open(_ context.Context, j *judge.Judge) error {
	s.watches[j.Identity] = s.newWorkerWatch(j)
	return nil
}

func (s *submitter) Execute(ctx context.Context, work job.Job) (verdict.Attempt, error) {
	p := s.watches[work.Identity]
	content, attempt, err := s.sender.Pack(ctx, p.judge, work)
	if err != nil {
		// The ticket may be one that a process which died had already handed out.
		return attempt, &job.Unanswered{Err: fmt.Errorf("sending the evidence to %s: %w", s.bucket, err), Pending: ctx.Err() == nil}
	}
	if content == "" {
		return attempt, nil
	}
	result, failure := s.deliver(ctx, p, jobInput{
		Ticket: work.Ticket, Identity: work.Identity, Content: content, Heartbeat: s.Heartbeat,
		Prices: pricesOf(p.judge.Spec), PerMinute: p.judge.Spec.RequestsPerMinute,
	})
	if failure == nil {
		return s.fetch(ctx, result)
	}
	attempt, err = s.Collect(ctx, work.Ticket)
	unanswered, none := errors.AsType[*job.Unanswered](err)
	switch {
	case !none:
		return attempt, err
	case !unanswered.Pending && is[*temporal.TimeoutError](failure):
		lost := verdict.Absent(verdict.Error, fmt.Sprintf("the job was given to a worker %d times, and the last was lost", maxDeliveries))
		return verdict.Attempt{Verdict: lost, Retry: true}, nil
	}
	return attempt, &job.Unanswered{Err: unwrapFailure(failure), Pending: unanswered.Pending}
}

// deliver returns the hash of the job's result, or why it no longer waits for one.
func (s *submitter) deliver(ctx context.Context, p *workerWatch, o jobInput) (result string, err error) {
	ctx, leave := p.join(ctx)
	defer leave()
	for ctx.Err() == nil {
		var run client.WorkflowRun
		if run, err = s.start(ctx, o); err == nil {
			err = run.Get(ctx, &result)
		}
		if err == nil || is[*temporal.WorkflowExecutionError](err) || is[*serviceerror.InvalidArgument](err) {
			return result, err
		}
		// The server is away, or has forgotten the workflow. The roll call decides when to give up.
		_ = retry.Sleep(ctx, time.Second)
	}
	return "", context.Cause(ctx)
}

// start is not broken off, lest the workflow come into being after it was taken back.
func (s *submitter) start(ctx context.Context, o jobInput) (client.WorkflowRun, error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), requestTimeout)
	defer cancel()
	return s.client.ExecuteWorkflow(ctx, client.StartWorkflowOptions{
		ID: workflowID(o.Ticket), TaskQueue: queueOf(o.Identity), WorkflowIDConflictPolicy: enums.WORKFLOW_ID_CONFLICT_POLICY_USE_EXISTING,
	}, jobWorkflow, o)
}

// Collect cancels the call if ctx ends, and then waits a little for what it cost.
func (s *submitter) Collect(ctx context.Context, ticket string) (verdict.Attempt, error) {
	result, err := s.finalResult(ctx, ticket)
	if err != nil && ctx.Err() != nil {
		last, cancel := context.WithTimeout(context.WithoutCancel(ctx), requestTimeout+heartbeatInterval(s.Heartbeat))
		defer cancel()
		_ = s.client.CancelWorkflow(last, workflowID(ticket), "") // settle finds out what came of it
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

// fetch insists, since a shared folder may show a new file late.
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
		return verdict.Attempt{}, &job.Unanswered{Err: fmt.Errorf("fetching a result from %s: %w", s.bucket, err), Pending: true}
	case result.Stop != "":
		return result.Attempt, fmt.Errorf("on the worker %s: %s", result.Worker, result.Stop)
	}
	return result.Attempt, nil
}

// unwrapFailure strips a failed workflow's error of its wrappers.
func unwrapFailure(err error) error {
	if refusal, refused := errors.AsType[*temporal.ApplicationError](err); refused {
		return errors.New(refusal.Message())
	}
	if is[*temporal.TerminatedError](err) || is[*temporal.CanceledError](err) {
		return errors.New("one of its jobs was ended on the Temporal server")
	}
	return err
}
