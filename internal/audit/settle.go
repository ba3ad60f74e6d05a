package audit

import (
	"slices"
	"strings"

	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/ledger"
	"github.com/overrule/overrule/internal/study"
)

// unanimous is the status of a run on which every reviewer cast the same vote.
var unanimous = map[ledger.Vote]ledger.Status{
	ledger.Genuine:     ledger.Kept,
	ledger.Defective:   ledger.Defect,
	ledger.Undecidable: ledger.Disputed,
}

// settle records what the votes on a run amount to. Only a dispute changes the
// label: a kept label is still the checker's, and a defect is for a person to correct.
func (b Board) settle(tx *study.Tx, runID int64) error {
	current, err := tx.Label(runID)
	if err != nil {
		return err
	}
	reviews, err := tx.Reviews(runID)
	if err != nil {
		return err
	}
	o, decided := b.outcomeOf(answered(reviews, current.Passed))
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

// outcomeOf waits until the whole board has answered, and then counts every vote that was
// ever cast on the label. If an answer held no vote, the others must be of three families.
func (b Board) outcomeOf(reviews []ledger.Review) (o ledger.Outcome, decided bool) {
	allVoted := true
	for _, r := range b {
		at := slices.IndexFunc(reviews, r.wrote)
		if at < 0 {
			return o, false
		}
		allVoted = allVoted && reviews[at].Vote != ""
	}
	var names []string
	slices.SortStableFunc(reviews, func(x, y ledger.Review) int {
		return strings.Compare(x.Name, y.Name)
	})
	for _, r := range reviews {
		if r.Vote != "" {
			o.Votes = append(o.Votes, r.Ballot)
			names = append(names, r.Name)
		}
	}
	o.Origin, o.By = label.Reviewed, strings.Join(names, ", ")
	switch {
	case disagree(o.Votes):
		o.Status = ledger.Split
	case allVoted || ledger.Families(o.Votes) >= ledger.LeastFamilies:
		o.Status = unanimous[o.Votes[0].Vote]
	}
	return o, o.Status != ""
}

func disagree(votes []ledger.Ballot) bool {
	return slices.ContainsFunc(votes, func(b ledger.Ballot) bool { return b.Vote != votes[0].Vote })
}
