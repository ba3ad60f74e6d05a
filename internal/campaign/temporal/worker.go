package temporal

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"
	"golang.org/x/sync/semaphore"

	"github.com/overrule/overrule/internal/campaign/job"
	"github.com/overrule/overrule/internal/campaign/relay"
	"github.com/overrule/overrule/internal/judge/ask/retry"
)

// renewOfferEvery is often enough that a bucket's rule for expiring old objects spares the offer.
const renewOfferEvery = time.Hour

// workerProcess runs one of the SDK's workers for each queue.
type workerProcess struct {
	*connection
	name  string
	slots *slotPool
	// calls enforces the width exactly, since slots may let a few more jobs in.
	calls *semaphore.Weighted
	// accepting ends when no further call is to begin.
	accepting context.Context
	fail      context.CancelCauseFunc
	attempts  atomic.Int64
}

// Work polls only the queues of its own judges' identities.
func (Fleet) Work(ctx context.Context, site job.Site, options job.WorkerOptions) (int, error) {
	logger := &throttledLogger{Logger: discardLogger, sayf: site.Sayf}
	logger.throttle.Interval = time.Minute
	conn, err := connect(ctx, site, logger)
	if err != nil {
		return 0, err
	}
	defer conn.client.Close()
	host, _ := os.Hostname() // the name is only for messages
	p := &workerProcess{
		connection: conn,
		name:       fmt.Sprintf("%d@%s", os.Getpid(), host),
		slots:      newSlotPool(options.Width),
		calls:      semaphore.NewWeighted(int64(options.Width)),
	}
	p.accepting, p.fail = context.WithCancelCause(ctx)
	defer p.fail(nil)
	if err := p.serve(options); ctx.Err() == nil {
		return 0, err
	}
	return int(p.attempts.Load()), nil
}

// serve polls until the worker stops accepting jobs, and returns why it did.
func (p *workerProcess) serve(options job.WorkerOptions) error {
	o := offer{Worker: p.name}
	var names []string
	judgeWorkers := map[string]*judgeWorker{}
	for _, j := range options.Judges {
		o.Judges = append(o.Judges, j.JudgeInfo)
		judgeWorkers[queueOf(j.Identity)] = p.newJudgeWorker(j)
		if !j.ClaimHidden || !slices.Contains(names, j.Name.Declared()) {
			names = append(names, j.Name.String())
		}
	}
	offerHash, err := relay.PutJSON(p.bucket, o)
	if err != nil {
		return err
	}
	reply := pingReply{Worker: p.name, Offer: offerHash}
	common, err := p.start(commonQueue, nil, reply)
	if err != nil {
		return err
	}
	defer common.Stop() // last, since a call in flight may yet need a turn under its rate limit
	var workers []worker.Worker
	defer func() { stopAll(workers) }()
	for queue, jobs := range judgeWorkers {
		w, err := p.start(queue, jobs, reply)
		if err != nil {
			return err
		}
		workers = append(workers, w)
	}
	p.Sayf("worker %s takes jobs from %s, %d at a time, for: %s",
		p.name, p.Server, options.Width, strings.Join(names, ", "))
	renew := func(context.Context) { _, _ = relay.PutJSON(p.bucket, o) }
	stopRenewing := every(renewOfferEvery, renew)
	defer stopRenewing()
	<-p.accepting.Done()
	p.Sayf("stopping, once the calls in flight are done")
	return context.Cause(p.accepting)
}

// start polls a queue. Every queue answers pings. With no judgeWorker it is the common
// queue, which keeps the rate limits.
func (p *workerProcess) start(
	queue string, jobs *judgeWorker, reply pingReply,
) (worker.Worker, error) {
	tuner, err := p.slots.tuner()
	if err != nil {
		return nil, err
	}
	w := worker.New(p.client, queue, worker.Options{
		Tuner: tuner, LocalActivityWorkerOnly: jobs == nil, DisableEagerActivities: true,
		OnFatalError:      p.fail,
		WorkerStopTimeout: jobTimeout, StickyScheduleToStartTimeout: 2 * time.Second,
	})
	answerPing := func(workflow.Context) (pingReply, error) { return reply, nil }
	w.RegisterWorkflowWithOptions(answerPing, workflow.RegisterOptions{Name: pingWorkflow})
	if jobs == nil {
		w.RegisterWorkflowWithOptions(runPace, workflow.RegisterOptions{Name: paceWorkflow})
	} else {
		w.RegisterWorkflowWithOptions(runJob, workflow.RegisterOptions{Name: jobWorkflow})
		options := activity.RegisterOptions{Name: callActivity}
		w.RegisterActivityWithOptions(jobs.runActivity, options)
	}
	return w, w.Start()
}

func stopAll(workers []worker.Worker) {
	var stopping sync.WaitGroup
	for _, w := range workers {
		stopping.Go(w.Stop)
	}
	stopping.Wait()
}

// every calls do at an interval until stop, which waits for a call that is running.
func every(interval time.Duration, do func(context.Context)) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() {
		for retry.Sleep(ctx, interval) == nil {
			do(ctx)
		}
	})
	return func() {
		cancel()
		running.Wait()
	}
}
