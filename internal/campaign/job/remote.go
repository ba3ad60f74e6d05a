package job

import (
	"context"
	"errors"
	"time"

	"github.com/overrule/overrule/internal/base/blob"
	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/judge"
)

// Remote is an executor whose jobs go on when this process dies. Each job that
// may need a call has a Ticket, by which a later process finds its result.
type Remote interface {
	Executor
	// Bucket says where results are kept.
	Bucket() string
	// Collect is Execute for a job that an earlier process handed out. It waits
	// for a call that is under way, and takes back a job that none has begun.
	Collect(ctx context.Context, ticket string) (verdict.Attempt, error)
	// Recall takes back, from now on, every job that no worker has begun.
	Recall()
	Close()
}

// Unanswered is a Remote's error for a job that left no attempt to store.
type Unanswered struct {
	Err error
	// Pending means that the job may yet leave one, so its ticket must be kept.
	Pending bool
}

func (u *Unanswered) Error() string { return u.Err.Error() }
func (u *Unanswered) Unwrap() error { return u.Err }

// ErrRecalled is in an Unanswered for a job that was taken back before any call was made.
var ErrRecalled = errors.New("no worker had begun the job")

// Fleet judges on many machines. It has a submitter's side and a worker's.
type Fleet interface {
	// Submit connects the process that holds the study.
	Submit(context.Context, Site, Submission) (Remote, error)
	// Work takes jobs until ctx ends, finishes those begun, and counts the attempts that it made.
	Work(context.Context, Site, WorkerOptions) (attempts int, err error)
}

// Site is the server and the bucket that a submitter and its workers share.
type Site struct {
	Server, Bucket string
	// Sayf tells the user what is going on. It is safe for concurrent use.
	Sayf func(format string, args ...any)
}

// Submission is the submitter's settings.
type Submission struct {
	// Blobs are the study's.
	Blobs blob.Store
	// Heartbeat is how long a worker may be silent before its jobs go to another.
	Heartbeat time.Duration
	// Wait is how long a judge may be without a worker, or without the server.
	Wait time.Duration
}

// WorkerOptions are a worker's settings.
type WorkerOptions struct {
	// Judges have been opened.
	Judges []*judge.Judge
	// Width is the most calls at once, over all judges.
	Width int
}
