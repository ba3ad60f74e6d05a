package temporal

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/workflow"

	"github.com/overrule/overrule/internal/judge/ask/retry"
)

const (
	reserveUpdate = "reserve"
	// reservationsPerRun bounds the history of the pace workflow.
	reservationsPerRun = 200
	// longestPaceRun is how often that workflow looks whether it is still needed.
	longestPaceRun = 5 * time.Minute
)

// runPace is the workflow that keeps a judge's rate limit. The time until free is reserved.
// A worker reserves a further span, and is told how long to wait for it to begin.
// Only the server's clock is read.
func runPace(ctx workflow.Context, free time.Time) error {
	reservations := 0
	reserve := func(ctx workflow.Context, span time.Duration) (time.Duration, error) {
		now := workflow.Now(ctx)
		wait := max(0, free.Sub(now))
		free = now.Add(wait + span)
		reservations++
		return wait, nil
	}
	err := workflow.SetUpdateHandler(ctx, reserveUpdate, reserve)
	if err == nil {
		_, err = workflow.AwaitWithTimeout(ctx, longestPaceRun, func() bool {
			return reservations >= reservationsPerRun
		})
	}
	switch {
	case err != nil:
		return err
	case reservations > 0 || free.After(workflow.Now(ctx)):
		return workflow.NewContinueAsNewError(ctx, paceWorkflow, free)
	}
	return nil
}

// pacer spaces the requests of one judge over all workers. It counts requests
// and not jobs, since a retry is one more, and an agent makes many.
type pacer struct {
	client client.Client
	// key is the judge's job.RateKey.
	key string

	waiting atomic.Int32
	mu      sync.Mutex
	turns   []time.Time
}

// wait returns at the next request's turn. While the server is away, it goes on waiting.
func (p *pacer) wait(ctx context.Context, perMinute float64) error {
	turn, err := p.nextTurn(ctx, time.Duration(float64(time.Minute)/perMinute))
	if err != nil {
		return err
	}
	return retry.Sleep(ctx, time.Until(turn))
}

// nextTurn reserves for all who are waiting at once, so that a high rate
// is not held back by round trips.
func (p *pacer) nextTurn(ctx context.Context, gap time.Duration) (turn time.Time, err error) {
	p.waiting.Add(1)
	p.mu.Lock()
	defer p.mu.Unlock()
	defer p.waiting.Add(-1)
	for len(p.turns) == 0 {
		count := time.Duration(p.waiting.Load())
		if wait, err := p.reserve(ctx, count*gap); err == nil {
			for i := range count {
				p.turns = append(p.turns, time.Now().Add(wait+i*gap))
			}
		} else if err := retry.Sleep(ctx, time.Second/2); err != nil {
			return turn, err
		}
	}
	turn, p.turns = p.turns[0], p.turns[1:]
	return turn, nil
}

func paceID(key string) string { return "overrule-pace-" + queueOf(key) }

func (p *pacer) reserve(ctx context.Context, span time.Duration) (wait time.Duration, err error) {
	start := p.client.NewWithStartWorkflowOperation(client.StartWorkflowOptions{
		ID: paceID(p.key), TaskQueue: commonQueue,
		WorkflowIDConflictPolicy: enums.WORKFLOW_ID_CONFLICT_POLICY_USE_EXISTING,
	}, paceWorkflow, time.Time{})
	update, err := p.client.UpdateWithStartWorkflow(ctx, client.UpdateWithStartWorkflowOptions{
		StartWorkflowOperation: start,
		UpdateOptions: client.UpdateWorkflowOptions{
			UpdateName: reserveUpdate, Args: []any{span},
			WaitForStage: client.WorkflowUpdateStageCompleted,
		},
	})
	if err == nil {
		err = update.Get(ctx, &wait)
	}
	return wait, err
}
