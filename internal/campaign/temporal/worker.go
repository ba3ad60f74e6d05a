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
	"go.temporal.io/sdk/log"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"
	"golang.org/x/sync/semaphore"
	"golang.org/x/time/rate"

	"github.com/overrule/overrule/internal/campaign/job"
	"github.com/overrule/overrule/internal/campaign/relay"
	"github.com/overrule/overrule/internal/judge/ask/retry"
)

// renewOfferEvery keeps the offer from a rule that expires old objects.
const renewOfferEvery = time.Hour

// workerProcess is a worker process: one of the SDK's workers for each queue.
type workerProcess struct {
	*connection
	name     string
	slotPool *slotPool
	// calls holds the width exactly, where seats may let a few more jobs in.
	calls *semaphore.Weighted
	// accepting ends when no further call is to begin.
	accepting context.Context
	fail      context.CancelCauseFunc
	attempts  atomic.Int64
}

// Work polls only the queues of its own judges' identities.
func (Fleet) Work(ctx context.Context, site job.Site, options job.WorkerOptions) (int, error) {
	l, err := connect(ctx, site, &throttledLogger{Logger: discardLogger, sayf: site.Sayf, now: rate.Sometimes{Interval: time.Minute}})
	if err != nil {
		return 0, err
	}
	defer l.client.Close()
	host, _ := os.Hostname() // the name is only for messages
	c := &workerProcess{connection: l, name: fmt.Sprintf("%d@%s", os.Getpid(), host), slotPool: newSlotPool(options.Width), calls: semaphore.NewWeighted(int64(options.Width))}
	c.accepting, c.fail = context.WithCancelCause(ctx)
	defer c.fail(nil)
	if err := c.serve(options); ctx.Err() == nil {
		return 0, err
	}
	return int(c.attempts.Load()), nil
}

func (c *workerProcess) serve(options job.WorkerOptions) error {
	o := offer{Worker: c.name}
	var names []string
	judgeWorkers := map[string]*judgeWorker{}
	for _, j := range options.Judges {
		o.Judges, judgeWorkers[queueOf(j.Identity)] = append(o.Judges, j.JudgeInfo), c.newJudgeWorker(j)
		if !j.ClaimHidden || !slices.Contains(names, j.Name.Declared()) {
			names = append(names, j.Name.String())
		}
	}
	offerHash, err := relay.PutJSON(c.bucket, o)
	if err != nil {
		return err
	}
	reply := pingReply{Worker: c.name, Offer: offerHash}
	common, err := c.start(commonQueue, nil, reply)
	if err != nil {
		return err
	}
	defer common.Stop() // last, since a call in flight may yet need a turn under its rate limit
	var workers []worker.Worker
	defer func() { stopAll(workers) }()
	for queue, d := range judgeWorkers {
		w, err := c.start(queue, d, reply)
		if err != nil {
			return err
		}
		workers = append(workers, w)
	}
	c.Sayf("worker %s takes jobs from %s, %d at a time, for: %s", c.name, c.Server, options.Width, strings.Join(names, ", "))
	defer every(renewOfferEvery, func(context.Context) { _, _ = relay.PutJSON(c.bucket, o) })()
	<-c.accepting.Done()
	c.Sayf("stopping, once the calls in flight are done")
	return context.Cause(c.accepting)
}

// start polls a queue. Without a desk, it answers roll calls and keeps the rate limits.
func (c *workerProcess) start(queue string, d *judgeWorker, reply pingReply) (worker.Worker, error) {
	tuner, err := c.slotPool.tuner()
	if err != nil {
		return nil, err
	}
	w := worker.New(c.client, queue, worker.Options{
		Tuner: tuner, LocalActivityWorkerOnly: d == nil, DisableEagerActivities: true, OnFatalError: c.fail,
		WorkerStopTimeout: jobTimeout, StickyScheduleToStartTimeout: 2 * time.Second,
	})
	w.RegisterWorkflowWithOptions(func(workflow.Context) (pingReply, error) { return reply, nil }, workflow.RegisterOptions{Name: pingWorkflow})
	if d == nil {
		w.RegisterWorkflowWithOptions(runPace, workflow.RegisterOptions{Name: paceWorkflow})
	} else {
		w.RegisterWorkflowWithOptions(runJob, workflow.RegisterOptions{Name: jobWorkflow})
		w.RegisterActivityWithOptions(d.runActivity, activity.RegisterOptions{Name: callActivity})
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

// throttledLogger passes on one of the SDK's warnings now and then: without the server, every poll has one.
type throttledLogger struct {
	log.Logger
	sayf func(string, ...any)
	now  rate.Sometimes
}

func (t *throttledLogger) Error(message string, pairs ...any) { t.Warn(message, pairs...) }

func (t *throttledLogger) Warn(message string, pairs ...any) {
	if at := slices.Index(pairs, any("Error")); at >= 0 && at+1 < len(pairs) {
		message = fmt.Sprintf("%s %v", message, pairs[at+1])
	}
	t.now.Do(func() { t.sayf("warning: Temporal: %s", message) })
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
