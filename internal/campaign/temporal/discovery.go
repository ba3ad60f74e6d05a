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
	// pingTimeout is how long a roll call stays open.
	pingTimeout = 5 * time.Second
	// pingEvery spaces the roll calls while they are answered.
	pingEvery = 20 * time.Second
	// waitOnSetupError is enough for workers that were started together to come up.
	waitOnSetupError = 10 * time.Second
)

// pingReply is a worker's reply to a roll call, which it gives however busy it is.
type pingReply struct {
	Worker string `json:"worker"`
	// Offer is the blob that holds its offer. Finding it shows that the bucket is shared.
	Offer string `json:"offer"`
}

type offer struct {
	Worker string              `json:"worker"`
	Judges []verdict.JudgeInfo `json:"judges"`
}

// setupError is an absence that waiting will not mend.
type setupError struct{ error }

// workerWatch tells a queue whose workers are busy from one that has none.
type workerWatch struct {
	*submitter
	judge *judge.Judge
	watch sync.Once
	jobs  atomic.Int32
	// manned is closed once a worker has answered.
	workerFound chan struct{}
	// open ends, with the reason, when the judge's jobs are given up on.
	open   context.Context
	giveUp context.CancelCauseFunc
}

func (s *submitter) newWorkerWatch(j *judge.Judge) *workerWatch {
	p := &workerWatch{submitter: s, judge: j, workerFound: make(chan struct{})}
	p.open, p.giveUp = context.WithCancelCause(s.wanted)
	return p
}

// join waits for the judge's first worker. The context that it returns also ends with the post.
func (p *workerWatch) join(ctx context.Context) (_ context.Context, leave func()) {
	p.jobs.Add(1)
	p.watch.Do(func() { go p.watchWorkers() })
	ctx, cancel := context.WithCancelCause(ctx)
	unlink := context.AfterFunc(p.open, func() { cancel(context.Cause(p.open)) })
	select {
	case <-p.workerFound:
	case <-ctx.Done():
	}
	return ctx, func() {
		p.jobs.Add(-1)
		unlink()
		cancel(nil)
	}
}

func (p *workerWatch) watchWorkers() {
	for first := true; p.open.Err() == nil; first = false {
		if err := p.awaitWorker(first); err != nil {
			p.giveUp(err)
			return
		}
		if first {
			close(p.workerFound)
		}
		_ = retry.Sleep(p.open, pingEvery)
	}
}

// awaitWorker calls the roll until a worker answers, or the time to wait is over.
func (p *workerWatch) awaitWorker(first bool) error {
	start, said := time.Now(), ""
	for first || p.jobs.Load() > 0 {
		whyNoWorker := p.whyNoWorker()
		maxWait := p.Wait
		if first && is[setupError](whyNoWorker) {
			maxWait = min(maxWait, waitOnSetupError)
		}
		if whyNoWorker == nil || p.open.Err() != nil || time.Since(start) >= maxWait {
			return whyNoWorker
		}
		if whyNoWorker.Error() != said {
			said = whyNoWorker.Error()
			p.Sayf("%s is waiting, for up to %s: %s", p.judge.Name, maxWait, said)
		}
		_ = retry.Sleep(p.open, time.Second)
	}
	return nil
}

// whyNoWorker says why no worker can take the judge's jobs, or is nil.
func (p *workerWatch) whyNoWorker() error {
	_, err := p.ping(queueOf(p.judge.Identity))
	if !errors.Is(err, errNoWorker) {
		return err
	}
	o, err := p.ping(commonQueue)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(o.Judges, func(j verdict.JudgeInfo) bool { return j.Identity == p.judge.Identity }) {
		return nil // it has just come up
	}
	at := slices.IndexFunc(o.Judges, func(j verdict.JudgeInfo) bool { return j.Name == p.judge.Name })
	if at < 0 {
		return setupError{fmt.Errorf("no worker offers this judge: on the worker %s it is not declared, or its key or program is missing", o.Worker)}
	}
	return setupError{fmt.Errorf("no worker has its identity %.12s: the worker %s refuses it, since its own %s differs in %s",
		p.judge.Identity, o.Worker, p.judge.Name, judge.Differences(p.judge.JudgeInfo, o.Judges[at]))}
}

var errNoWorker = errors.New(`no worker answers: start "overrule worker" of this version, with the same --temporal, --bucket and namespace`)

// ping returns the offer of one worker that polls a queue.
func (p *workerWatch) ping(queue string) (o offer, err error) {
	ctx, cancel := context.WithTimeout(p.open, pingTimeout)
	defer cancel()
	run, err := p.client.ExecuteWorkflow(ctx, client.StartWorkflowOptions{
		ID: "overrule-roll-call-" + rand.Text(), TaskQueue: queue, WorkflowExecutionTimeout: pingTimeout,
	}, pingWorkflow)
	if err != nil {
		return o, fmt.Errorf("the Temporal server at %s takes no work: %w", p.Server, err)
	}
	var a pingReply
	if run.Get(ctx, &a) != nil {
		return o, errNoWorker
	}
	err = relay.GetJSON(p.bucket, a.Offer, &o)
	if errors.Is(err, fs.ErrNotExist) {
		return o, setupError{fmt.Errorf("the worker %s uses another bucket than %s", a.Worker, p.bucket)}
	}
	if err != nil {
		return o, fmt.Errorf("the bucket %s cannot be read: %w", p.bucket, err)
	}
	return o, nil
}
