package study

import "github.com/overrule/overrule/internal/data/verdict"

// Standing is how far a trial has come. Its zero value is a trial that was never tried.
type Standing struct {
	// Tried means that there is an attempt, of whatever fate.
	Tried bool
	// Answered means that the attempt which counts needs no retry. Outcome is then its outcome.
	Answered bool
	Outcome  verdict.Outcome
}

// Standings lists the trials that a judge identity has been tried on.
func (tx *Tx) Standings(judgeID int64) (map[Trial]Standing, error) {
	standings := map[Trial]Standing{}
	t := Trial{Judge: judgeID}
	var outcome verdict.Outcome
	var retry, invalidated bool
	err := tx.each(`SELECT run, trial, outcome, retry, id IN (SELECT attempt FROM set_aside) FROM attempts WHERE judge = ? ORDER BY run, trial, id`,
		[]any{judgeID}, []any{&t.Run, &t.Number, &outcome, &retry, &invalidated}, func() error {
			standing := standings[t]
			standing.Tried = true
			if !invalidated {
				standing.Answered, standing.Outcome = !retry, outcome
			}
			standings[t] = standing
			return nil
		})
	return standings, err
}

// LastAttempt is the number of the newest attempt, or 0.
func (tx *Tx) LastAttempt() (id int64, err error) {
	_, err = tx.one(`SELECT coalesce(max(id), 0) FROM attempts`, nil, []any{&id})
	return id, err
}

// ContentHashes gives the ContentHash of every run that has one.
func (tx *Tx) ContentHashes() (map[int64]string, error) {
	hashes := map[int64]string{}
	var id int64
	var hash string
	err := tx.each(`SELECT id, content_hash FROM runs WHERE content_hash != ''`, nil, []any{&id, &hash}, func() error {
		hashes[id] = hash
		return nil
	})
	return hashes, err
}

// MeanCost is what a judge identity's answered calls have cost on average, or nil if none is known.
func (tx *Tx) MeanCost(judgeID int64) (usd *float64, err error) {
	_, err = tx.one(`SELECT avg(cost_usd) FROM attempts WHERE judge = ? AND NOT retry AND prompt_hash != ''`, []any{judgeID}, []any{&usd})
	return usd, err
}
