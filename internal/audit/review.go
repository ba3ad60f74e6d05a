package audit

import (
	"context"
	"slices"

	"github.com/overrule/overrule/internal/audit/result"
	"github.com/overrule/overrule/internal/campaign/runner"
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/ledger"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/judge/ask"
	"github.com/overrule/overrule/internal/study"
)

// Review gets the reviews that are due on the runs of a study's table, and
// settles each run whose votes are in. An answer is never asked for twice.
func (b Board) Review(
	ctx context.Context, s *study.Study, t *table.Table, spending Spending,
) (calls result.Calls, warnings finding.List, err error) {
	err = runner.Exclusively(s, leaseKind, func(leases runner.Leases) error {
		questions, reviewed, err := b.findDue(ctx, s, t, &warnings)
		if err != nil {
			return err
		}
		calls, err = askAll(ctx, s, leases, questions, spending)
		if err != nil || spending.DryRun {
			return err
		}
		// A run may have waited only for a reviewer who is no longer on the board.
		return s.Update(context.WithoutCancel(ctx), func(tx *study.Tx) error {
			for _, runID := range reviewed {
				if err := b.settle(tx, runID); err != nil {
					return err
				}
			}
			return nil
		})
	})
	for _, r := range b {
		warnings.Add(overlaps([]ledger.Reviewer{r.Reviewer}, t.Judges)...)
	}
	return calls, warnings, err
}

// findDue gives the questions that are due, and the undecided runs that need no further review.
func (b Board) findDue(
	ctx context.Context, s *study.Study, t *table.Table, warnings *finding.List,
) (questions []question, reviewed []int64, err error) {
	err = s.View(ctx, func(tx *study.Tx) error {
		rows, err := undecidedRows(tx, t, warnings)
		if err != nil {
			return err
		}
		for _, row := range rows {
			runID, passed := t.Stored[row], t.Passed[row]
			reviews, err := tx.Reviews(runID)
			if err != nil {
				return err
			}
			reviews = answered(reviews, passed)
			before := len(questions)
			for _, r := range b {
				if !slices.ContainsFunc(reviews, r.wrote) {
					questions = append(questions, b.question(ctx, s, r, runID, passed))
				}
			}
			if len(questions) == before {
				reviewed = append(reviewed, runID)
			}
		}
		return nil
	})
	return questions, reviewed, err
}

// undecidedRows finds the rows that reviews could still decide. A split vote is not
// among them, so that it cannot be undone by choosing other reviewers.
func undecidedRows(tx *study.Tx, t *table.Table, warnings *finding.List) (rows []int, err error) {
	outcomes, err := tx.Outcomes()
	if err != nil {
		return nil, err
	}
	contents, err := tx.ContentHashes()
	if err != nil {
		return nil, err
	}
	unrecorded := 0
	for row, id := range t.Stored {
		o, decided := outcomes[id]
		tooFewFamilies := o.Origin == label.Reviewed && o.Status != ledger.Split &&
			ledger.Families(o.Votes) < ledger.LeastFamilies
		switch {
		case decided && !tooFewFamilies || t.Passed[row] == label.Unknown:
		case contents[id] == "":
			unrecorded++
		default:
			rows = append(rows, row)
		}
	}
	if unrecorded > 0 {
		warnings.Addf(finding.NothingRecorded, "%d of the candidates have no instruction or steps "+
			"in the study, so there is nothing of them to review: "+
			"import the runs, or rule on them", unrecorded)
	}
	return rows, nil
}

// question asks r whether a run's label is right. Storing the last vote settles the run.
func (b Board) question(
	ctx context.Context, s *study.Study, r *reviewer, runID int64, passed label.Truth,
) question {
	packet := func() (ask.Packet, error) { return r.reviewPacket(ctx, s, runID, passed) }
	store := func(tx *study.Tx, call *ledger.CallRecord, text string) error {
		review := ledger.Review{Ballot: ledger.Ballot{Reviewer: r.Reviewer}, Passed: passed}
		review.Reason = text
		if call.Cause == "" {
			review.Vote, review.Reason, call.Cause = readVote(text)
		}
		review.CallRecord = *call
		review.Reason = truncateReason(review.Reason)
		if err := tx.AddReview(runID, review); err != nil {
			return err
		}
		return b.settle(tx, runID)
	}
	return question{to: r, packet: packet, store: store}
}

// answered is the reviews of one label that will not be asked for again.
func answered(reviews []ledger.Review, passed label.Truth) []ledger.Review {
	return slices.DeleteFunc(reviews, func(r ledger.Review) bool {
		return r.Retry || r.Passed != passed
	})
}
