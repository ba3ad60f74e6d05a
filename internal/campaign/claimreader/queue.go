package claimreader

import (
	"cmp"
	"context"
	"fmt"

	"github.com/overrule/overrule/internal/campaign/runner"
	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/judge"
	"github.com/overrule/overrule/internal/judge/ask"
	"github.com/overrule/overrule/internal/study"
)

// readingQueue is a runner.Queue with one call for each run.
type readingQueue struct {
	reader *Reader
	study  *study.Study
	runs   []int64
	asker  ask.Asker
	result *Result
}

func (q *readingQueue) run(
	ctx context.Context, leases runner.Leases, budget *runner.Budget, progress func(done, due int),
) error {
	options := runner.Options{Width: inFlight, Budget: budget}
	r, err := runner.Open(ctx, q.study, []runner.Queue{q}, options)
	if err != nil {
		return err
	}
	report, err := r.Run(ctx, leases, func(done int) { progress(done, q.Len()) })
	q.result.Tally = report.Tallies[0]
	if stopped := q.result.Stopped; stopped != nil {
		q.result.CutShort = fmt.Sprintf("%s was stopped: %v", q.reader.Name, stopped)
	} else if report.OutOfBudget {
		q.result.CutShort = budget.RanOut()
	}
	return cmp.Or(err, ctx.Err())
}

func (q *readingQueue) Judge() *judge.Judge { return q.reader.judge }
func (q *readingQueue) Len() int            { return len(q.runs) }

func (q *readingQueue) Open(ctx context.Context) (err error) {
	q.asker, err = q.reader.open(ctx)
	return err
}

func (q *readingQueue) Call(ctx context.Context, i int, _ string) (runner.Answer, error) {
	// Only an answered call is stored.
	answer := runner.Answer{Store: func(*study.Tx) error { return nil }}
	packet, err := q.packet(ctx, q.runs[i])
	if err != nil {
		answer.Attempt = judge.Lost(err)
		return answer, ctx.Err()
	}
	reply, err := q.asker.Ask(ctx, packet)
	answer.Attempt = q.Judge().AttemptOf(reply, err)
	if !answer.Retry {
		cost := answer.Usage.CostUSD
		answer.Store = func(tx *study.Tx) error {
			return q.store(tx, q.runs[i], packet, reply, cost)
		}
	}
	return answer, err
}

func (q *readingQueue) packet(ctx context.Context, runID int64) (ask.Packet, error) {
	stored, err := q.study.Run(ctx, runID)
	if err != nil {
		return ask.Packet{}, err
	}
	return packetFor(&stored.Content)
}

func (q *readingQueue) store(
	tx *study.Tx, runID int64, packet ask.Packet, reply ask.Reply, costUSD *float64,
) error {
	sent, err := tx.Blobs().Put([]byte(packet.System + "\n\n" + packet.Parts[0].Text))
	if err != nil {
		return err
	}
	received, err := tx.Blobs().Put([]byte(cmp.Or(reply.Text, reply.Detail)))
	if err != nil {
		return err
	}
	claim := claimIn(reply)
	if claim == run.ClaimNotRecorded {
		q.result.Unreadable++
	}
	return tx.AddReading(study.Reading{
		Run: runID, Claim: claim, Reader: q.reader.Name, Identity: q.reader.identity,
		CostUSD: costUSD, Prompt: sent, Reply: received,
	})
}
