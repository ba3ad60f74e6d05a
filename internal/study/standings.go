package study

import "github.com/overrule/overrule/internal/data/verdict"

// Standing is how far a trial has come. Its zero value is a trial that was never tried.
type Standing struct {
	// Tried means that there is an attempt, even a failed or invalidated one.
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
	const query = `SELECT run, trial, outcome, retry, id IN (SELECT attempt FROM set_aside)
		FROM attempts
		WHERE judge = ?
		ORDER BY run, trial, id`
	into := []any{&t.Run, &t.Number, &outcome, &retry, &invalidated}
	err := tx.each(query, []any{judgeID}, into, func() error {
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
