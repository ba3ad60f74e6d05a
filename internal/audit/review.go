package audit

import (
	"context"
	"slices"
	"strings"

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
func (b Board) Review(ctx context.Context, s *study.Study, t *table.Table, spending Spending) (calls result.Calls, warnings finding.List, err error) {
	err = runner.Exclusively(s, leaseKind, func(leases runner.Leases) error {
		var questions []question
		var complete []int64
		err := s.View(ctx, func(tx *study.Tx) error {
			open, err := undecidedRows(tx, t, &warnings)
			for _, row := range open {
				due, err := b.questions(ctx, s, tx, t.Stored[row], t.Passed[row])
				if err != nil {
					return err
				}
				if questions = append(questions, due...); due == nil {
					complete = append(complete, t.Stored[row])
				}
			}
			return err
		})
		if err != nil {
			return err
		}
		if calls, err = askAll(ctx, s, leases, questions, spending); err != nil || spending.DryRun {
			return err
		}
		// A run may have waited only for a reviewer who is no longer on the board.
		return s.Update(context.WithoutCancel(ctx), func(tx *study.Tx) (err error) {
			for i := 0; i < len(complete) && err == nil; i++ {
				err = b.settle(tx, complete[i])
			}
			return err
		})
	})
	for _, r := range b {
		warnings.Add(study.Overlaps([]ledger.Reviewer{r.Reviewer}, t.Judges)...)
	}
	return calls, warnings, err
}

// undecidedRows finds the rows that reviews could still decide. A split vote is not
// among them, so that it cannot be undone by choosing other reviewers.
func undecidedRows(tx *study.Tx, t *table.Table, warnings *finding.List) (rows []int, err error) {
	outcomes, err := tx.Outcomes()
	if err != nil {
		return nil, err
	}
	contents, err := tx.ContentHashes()
	unrecorded := 0
	for row, id := range t.Stored {
		o, decided := outcomes[id]
		thin := o.Origin == label.Reviewed && o.Status != ledger.Split && ledger.Families(o.Votes) < ledger.LeastFamilies
		switch {
		case decided && !thin || t.Passed[row] == label.Unknown:
		case contents[id] == "":
			unrecorded++
		default:
			rows = append(rows, row)
		}
	}
	if unrecorded > 0 {
		warnings.Addf("nothing_recorded", "%d of the candidates have no instruction or steps in the study, so there is nothing of them to review: import the runs, or rule on them", unrecorded)
	}
	return rows, err
}

func (b Board) questions(ctx context.Context, s *study.Study, tx *study.Tx, runID int64, passed label.Truth) (due []question, err error) {
	reviews, err := tx.Reviews(runID)
	reviews = answered(reviews, passed)
	for _, r := range b {
		if slices.ContainsFunc(reviews, r.wrote) {
			continue
		}
		due = append(due, question{
			to:     r,
			packet: func() (ask.Packet, error) { return r.reviewPacket(ctx, s, runID, passed) },
			store: func(tx *study.Tx, call *ledger.CallRecord, text string) error {
				review := ledger.Review{Ballot: ledger.Ballot{Reviewer: r.Reviewer}, Passed: passed, Reason: text}
				if call.Cause == "" {
					review.Vote, review.Reason, call.Cause = readVote(text)
				}
				review.CallRecord, review.Reason = *call, truncateReason(review.Reason)
				if err := tx.AddReview(runID, review); err != nil {
					return err
				}
				return b.settle(tx, runID)
			},
		})
	}
	return due, err
}

func (c *reviewer) wrote(r ledger.Review) bool { return r.Identity == c.Identity }

var unanimous = map[ledger.Vote]ledger.Status{ledger.Genuine: ledger.Kept, ledger.Defective: ledger.Defect, ledger.Undecidable: ledger.Disputed}

// settle records what the votes on a run amount to. Only a dispute touches the
// label: one that stands is still its checker's, and a defect is for a person to mend.
func (b Board) settle(tx *study.Tx, runID int64) error {
	current, err := tx.Label(runID)
	if err != nil {
		return err
	}
	reviews, err := tx.Reviews(runID)
	if err != nil {
		return err
	}
	o, decided := b.count(answered(reviews, current.Passed))
	if !decided || current.Origin == label.Ruled {
		return nil
	}
	o.Passed = current.Passed
	history, err := tx.OutcomeHistory(runID)
	if err != nil || len(history) > 0 && sameOutcome(history[len(history)-1], o) {
		return err
	}
	return recordOutcome(tx, runID, current, o)
}

// count takes every vote that was ever cast on the label, once the board has answered.
// A missing review is no vote, so the others settle a run only if they are of three families.
func (b Board) count(reviews []ledger.Review) (o ledger.Outcome, decided bool) {
	allVoted := true
	for _, r := range b {
		at := slices.IndexFunc(reviews, r.wrote)
		if at < 0 {
			return o, false
		}
		allVoted = allVoted && reviews[at].Vote != ""
	}
	var names []string
	slices.SortStableFunc(reviews, func(x, y ledger.Review) int { return strings.Compare(x.Name, y.Name) })
	for _, r := range reviews {
		if r.Vote != "" {
			o.Votes, names = append(o.Votes, r.Ballot), append(names, r.Name)
		}
	}
	o.Origin, o.By = label.Reviewed, strings.Join(names, ", ")
	switch {
	case slices.ContainsFunc(o.Votes, func(v ledger.Ballot) bool { return v.Vote != o.Votes[0].Vote }):
		o.Status = ledger.Split
	case allVoted || ledger.Families(o.Votes) >= ledger.LeastFamilies:
		o.Status = unanimous[o.Votes[0].Vote]
	}
	return o, o.Status != ""
}

// recordOutcome appends an outcome that is not a ruling, and a label only if it changes the one that it starts from.
func recordOutcome(tx *study.Tx, runID int64, from label.Label, o ledger.Outcome) error {
	l, err := labelAfter(tx, runID, from, o)
	if err != nil {
		return err
	}
	if o.Status != ledger.Split && (l.Passed != from.Passed || l.Status != from.Status) {
		if _, err := tx.AppendLabel(runID, l); err != nil {
			return err
		}
	}
	return tx.AddOutcome(runID, o)
}
