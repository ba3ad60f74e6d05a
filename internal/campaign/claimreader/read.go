package claimreader

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/judge/ask"
	"github.com/overrule/overrule/internal/recorder/episode"
	"github.com/overrule/overrule/internal/study"
)

const inFlight = 8

// Result counts the runs that record no claim of their own, by what became of them.
type Result struct {
	// Asked counts the calls that were answered now, and CostUSD is theirs: nil if any is unknown.
	Asked   int
	CostUSD *float64
	// Silent runs have no final message, and Unreadable ones a reply with no answer in it.
	Silent, Unreadable int
	// Failed calls are still due. Failure is what went wrong with one of them.
	Failed  int
	Failure string
}

// Read stores the readings that the runs of t lack. T is a table of the study,
// with its texts. Progress is told how many calls are done, of how many.
func (r *Reader) Read(ctx context.Context, s *study.Study, t *table.Table, progress func(done, due int)) (*Result, error) {
	result := &Result{CostUSD: new(0.0)}
	var due []int64
	err := s.Update(ctx, func(tx *study.Tx) (err error) {
		due, err = r.findDue(tx, t, result)
		return err
	})
	if err == nil && len(due) > 0 {
		err = r.readAll(ctx, s, due, result, progress)
	}
	return result, errors.Join(err, s.Update(context.WithoutCancel(ctx), (*study.Tx).ShareReadings))
}

func (r *Reader) readAll(ctx context.Context, s *study.Study, due []int64, result *Result, progress func(done, due int)) error {
	asker, err := r.open(ctx)
	if err != nil {
		return err
	}
	var mu sync.Mutex
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(inFlight)
	for _, id := range due {
		group.Go(func() error {
			reply, err := r.readOne(ctx, s, asker, id)
			if err == nil {
				mu.Lock()
				defer mu.Unlock()
				result.count(reply)
				progress(result.Asked+result.Failed, len(due))
			}
			return err
		})
	}
	return group.Wait()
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

func (r *Reader) readOne(ctx context.Context, s *study.Study, asker ask.Asker, id int64) (ask.Reply, error) {
	stored, err := s.Run(ctx, id)
	if err != nil {
		return ask.Reply{}, err
	}
	packet, err := packetFor(&stored.Content)
	if err != nil {
		return ask.Reply{}, err
	}
	reply, err := asker.Ask(ctx, packet)
	if err != nil || reply.Retry {
		return reply, err
	}
	// An answer is paid for, so it is stored even during an interrupt.
	return reply, s.Update(context.WithoutCancel(ctx), func(tx *study.Tx) error {
		sent, sentErr := tx.Blobs().Put([]byte(packet.System + "\n\n" + packet.Parts[0].Text))
		got, gotErr := tx.Blobs().Put([]byte(cmp.Or(reply.Text, reply.Detail)))
		return errors.Join(sentErr, gotErr, tx.AddReading(study.Reading{
			Run: id, Claim: claimIn(reply), Reader: r.Name, Identity: r.identity, CostUSD: reply.Usage.CostUSD, Prompt: sent, Reply: got,
		}))
	})
}

func (r *Result) count(reply ask.Reply) {
	if reply.Retry {
		r.Failed, r.Failure = r.Failed+1, reply.Detail
		return
	}
	r.Asked++
	if claimIn(reply) == run.ClaimNotRecorded {
		r.Unreadable++
	}
	if reply.Usage.CostUSD == nil {
		r.CostUSD = nil
	} else if r.CostUSD != nil {
		*r.CostUSD += *reply.Usage.CostUSD
	}
}
