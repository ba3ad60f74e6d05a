package claimreader

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/overrule/overrule/internal/campaign/runner"
	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/judge"
	"github.com/overrule/overrule/internal/judge/ask"
	"github.com/overrule/overrule/internal/recorder/episode"
	"github.com/overrule/overrule/internal/study"
)

const inFlight = 8

// Result counts the runs that record no claim of their own, by what became of them.
type Result struct {
	// Tally is of the calls that were made now.
	runner.Tally
	// Silent runs have no final message, and Unreadable ones a reply with no answer in it.
	Silent, Unreadable int
	// CutShort says why some calls that are due were not made. It is empty if all were.
	CutShort string
}

// Read stores the readings that the runs of t lack. T is a table of the study, with
// its texts. The budget may be nil. Progress is told how many calls are done, of how many.
func (r *Reader) Read(
	ctx context.Context, s *study.Study, t *table.Table,
	budget *runner.Budget, progress func(done, due int),
) (*Result, error) {
	q := &readingQueue{reader: r, study: s, result: &Result{}}
	return q.result, runner.Exclusively(s, "reader", func(leases runner.Leases) error {
		err := s.Update(ctx, func(tx *study.Tx) (err error) {
			q.runs, err = r.findDue(tx, t, q.result)
			return err
		})
		if err == nil && len(q.runs) > 0 {
			err = q.run(ctx, leases, budget, progress)
		}
		return errors.Join(err, s.Update(context.WithoutCancel(ctx), (*study.Tx).ShareReadings))
	})
}

// findDue also brings back this reader's earlier answers, where another reader has read since.
func (r *Reader) findDue(tx *study.Tx, t *table.Table, result *Result) (due []int64, err error) {
	readings, err := tx.Readings()
	for row := 0; row < t.Len() && err == nil; row++ {
		explicit := t.Claim[row] != run.ClaimNotRecorded && t.Value(table.ClaimReader, row) == ""
		if explicit || t.Value(table.Source, row) == run.SourceTruncated || t.Value(episode.OracleColumn, row) == "true" {
			continue
		}
		stored := readings[t.Stored[row]]
		own := slices.IndexFunc(stored, func(reading study.Reading) bool { return reading.Identity == r.identity })
		switch {
		case strings.TrimSpace(t.FinalMessage[row]) == "":
			result.Silent++
		case own < 0:
			due = append(due, t.Stored[row])
		case stored[own].Claim == run.ClaimNotRecorded:
			result.Unreadable++
		case stored[len(stored)-1].Identity != r.identity:
			again := stored[own]
			again.Reader, again.CostUSD = r.Name, new(0.0)
			err = tx.AddReading(again)
		}
	}
	return due, err
}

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
		answer.Store = func(tx *study.Tx) error { return q.store(tx, q.runs[i], packet, reply, cost) }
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
