package claimreader

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/overrule/overrule/internal/campaign/runner"
	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/data/table"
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

// needsReading is false for a run with a claim of its own, for a trap, which shares its
// parent's reading, and for an oracle, which claims nothing.
func needsReading(t *table.Table, row int) bool {
	explicit := t.Claim[row] != run.ClaimNotRecorded && t.Value(table.ClaimReader, row) == ""
	return !explicit && t.Value(table.Source, row) != run.SourceTruncated &&
		t.Value(episode.OracleColumn, row) != "true"
}

// findDue lists the runs that this reader has not read. Where another reader has read a run
// since this one did, it stores this one's answer again, since the latest reading counts.
func (r *Reader) findDue(tx *study.Tx, t *table.Table, result *Result) (due []int64, err error) {
	readings, err := tx.Readings()
	for row := 0; row < t.Len() && err == nil; row++ {
		if !needsReading(t, row) {
			continue
		}
		stored := readings[t.Stored[row]]
		own := slices.IndexFunc(stored, func(reading study.Reading) bool {
			return reading.Identity == r.identity
		})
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
