package temporal

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"go.temporal.io/sdk/client"

	"github.com/overrule/overrule/internal/campaign/relay"
	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/judge"
	"github.com/overrule/overrule/internal/judge/ask/retry"
)

const (
	// pingTimeout is how long a ping waits for a reply.
	pingTimeout = 5 * time.Second
	// pingEvery spaces the pings while they are answered.
	pingEvery = 20 * time.Second
	// waitOnSetupError is enough for workers that were started together to come up.
	waitOnSetupError = 10 * time.Second
)

// pingReply is a worker's reply to a ping, which it gives however busy it is.
type pingReply struct {
	Worker string `json:"worker"`
	// Offer is the blob that holds its offer. Finding it shows that the bucket is shared.
	Offer string `json:"offer"`
}

// offer lists the judges that a worker can run.
type offer struct {
	Worker string              `json:"worker"`
	Judges []verdict.JudgeInfo `json:"judges"`
}

// setupError is a reason for having no worker that waiting will not cure.
type setupError struct{ error }

// workerWatch pings the workers of one judge, since a queue whose workers are busy
// looks just like one that has none.
type workerWatch struct {
	*submitter
	judge     *judge.Judge
	startOnce sync.Once
	jobs      atomic.Int32
	// workerFound is closed once a worker has answered.
	workerFound chan struct{}
	// ctx ends, with the reason, when the judge's jobs are given up on.
	ctx    context.Context
	giveUp context.CancelCauseFunc
}

func (s *submitter) newWorkerWatch(j *judge.Judge) *workerWatch {
	w := &workerWatch{submitter: s, judge: j, workerFound: make(chan struct{})}
	w.ctx, w.giveUp = context.WithCancelCause(s.wanted)
	return w
}

// join waits for the judge's first worker. The context that it returns also ends
// when the judge is given up on.
func (w *workerWatch) join(ctx context.Context) (_ context.Context, leave func()) {
	w.jobs.Add(1)
	w.startOnce.Do(func() { go w.watchWorkers() })
	ctx, cancel := context.WithCancelCause(ctx)
	unlink := context.AfterFunc(w.ctx, func() { cancel(context.Cause(w.ctx)) })
	select {
	case <-w.workerFound:
	case <-ctx.Done():
	}
	return ctx, func() {
		w.jobs.Add(-1)
		unlink()
		cancel(nil)
	}
}

func (w *workerWatch) watchWorkers() {
	for first := true; w.ctx.Err() == nil; first = false {
		if err := w.awaitWorker(first); err != nil {
			w.giveUp(err)
			return
		}
		if first {
			close(w.workerFound)
		}
		_ = retry.Sleep(w.ctx, pingEvery)
	}
}

// awaitWorker pings until a worker answers, or the time to wait is over.
func (w *workerWatch) awaitWorker(first bool) error {
	start := time.Now()
	said := ""
	for first || w.jobs.Load() > 0 {
		reason := w.whyNoWorker()
		maxWait := w.Wait
		if first && is[setupError](reason) {
			maxWait = min(maxWait, waitOnSetupError)
		}
		if reason == nil || w.ctx.Err() != nil || time.Since(start) >= maxWait {
			return reason
		}
		if reason.Error() != said {
			said = reason.Error()
			w.Sayf("%s is waiting, for up to %s: %s", w.judge.Name, maxWait, said)
		}
		_ = retry.Sleep(w.ctx, time.Second)
	}
	return nil
}

// whyNoWorker says why no worker can take the judge's jobs, or is nil.
func (w *workerWatch) whyNoWorker() error {
	_, err := w.ping(queueOf(w.judge.Identity))
	if !errors.Is(err, errNoWorker) {
		return err
	}
	o, err := w.ping(commonQueue)
	if err != nil {
		return err
	}
	sameIdentity := func(j verdict.JudgeInfo) bool { return j.Identity == w.judge.Identity }
	if slices.ContainsFunc(o.Judges, sameIdentity) {
		return nil // it has just come up
	}
	sameName := func(j verdict.JudgeInfo) bool { return j.Name == w.judge.Name }
	at := slices.IndexFunc(o.Judges, sameName)
	if at < 0 {
		return setupError{fmt.Errorf("no worker offers this judge: on the worker %s "+
			"it is not declared, or its key or program is missing", o.Worker)}
	}
	differences := judge.Differences(w.judge.JudgeInfo, o.Judges[at])
	return setupError{fmt.Errorf("no worker has its identity %.12s: "+
		"the worker %s refuses it, since its own %s differs in %s",
		w.judge.Identity, o.Worker, w.judge.Name, differences)}
}

var errNoWorker = errors.New(`no worker answers: start "overrule worker" of this version, ` +
	`with the same --temporal, --bucket and namespace`)

// ping returns the offer of one worker that polls a queue.
func (w *workerWatch) ping(queue string) (o offer, err error) {
	ctx, cancel := context.WithTimeout(w.ctx, pingTimeout)
	defer cancel()
	run, err := w.client.ExecuteWorkflow(ctx, client.StartWorkflowOptions{
		ID: "overrule-roll-call-" + rand.Text(), TaskQueue: queue,
		WorkflowExecutionTimeout: pingTimeout,
	}, pingWorkflow)
	if err != nil {
		return o, fmt.Errorf("the Temporal server at %s takes no work: %w", w.Server, err)
	}
	var reply pingReply
	if run.Get(ctx, &reply) != nil {
		return o, errNoWorker
	}
	err = relay.GetJSON(w.bucket, reply.Offer, &o)
	if errors.Is(err, fs.ErrNotExist) {
		err := fmt.Errorf("the worker %s uses another bucket than %s", reply.Worker, w.bucket)
		return o, setupError{err}
	}
	if err != nil {
		return o, fmt.Errorf("the bucket %s cannot be read: %w", w.bucket, err)
	}
	return o, nil
}
