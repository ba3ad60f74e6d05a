package study

import (
	"time"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/ledger"
	"github.com/overrule/overrule/internal/data/run"
)

// AddReview appends a review. Its blobs must be in the study.
func (tx *Tx) AddReview(runID int64, r ledger.Review) error {
	text, err := encodeColumn(r)
	if err == nil {
		_, err = tx.exec(`INSERT INTO reviews (run, passed, review, created_at) VALUES (?, ?, ?, ?)`, runID, r.Passed, text, tx.now)
	}
	return err
}

// Reviews lists every try at reviewing a run, oldest first.
func (tx *Tx) Reviews(runID int64) (reviews []ledger.Review, err error) {
	var passed label.Truth
	var text string
	var at int64
	err = tx.each(`SELECT passed, review, created_at FROM reviews WHERE run = ? ORDER BY id`, []any{runID}, []any{&passed, &text, &at}, func() error {
		r := ledger.Review{Passed: passed, At: time.UnixMilli(at)}
		err := decodeColumn(text, &r)
		reviews = append(reviews, r)
		return err
	})
	return reviews, err
}

// ReviewedRuns is the runs on which some reviewer has been tried.
func (tx *Tx) ReviewedRuns() (map[int64]bool, error) {
	reviewed := map[int64]bool{}
	var id int64
	return reviewed, tx.each(`SELECT DISTINCT run FROM reviews`, nil, []any{&id}, func() error {
		reviewed[id] = true
		return nil
	})
}

// AddOutcome appends an outcome. Any change to the label is the caller's to append.
func (tx *Tx) AddOutcome(runID int64, o ledger.Outcome) error {
	votes, err := encodeColumn(o.Votes)
	if err == nil {
		_, err = tx.exec(`INSERT INTO outcomes (run, passed, status, origin, made_by, reason, votes, created_at) VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
			runID, o.Passed, o.Status, o.Origin, o.By, o.Reason, votes, tx.now)
	}
	return err
}

func (tx *Tx) eachOutcome(rest string, args []any, visit func(runID int64, o ledger.Outcome)) error {
	var o ledger.Outcome
	var runID, at int64
	var votes string
	return tx.each(`SELECT run, passed, status, origin, made_by, reason, votes, created_at FROM outcomes `+rest,
		args, []any{&runID, &o.Passed, &o.Status, &o.Origin, &o.By, &o.Reason, &votes, &at}, func() error {
			o.At, o.Votes = time.UnixMilli(at), nil
			err := decodeColumn(votes, &o.Votes)
			visit(runID, o)
			return err
		})
}

// EachOutcome visits every outcome of every run, oldest first.
func (tx *Tx) EachOutcome(visit func(runID int64, o ledger.Outcome)) error {
	return tx.eachOutcome(`ORDER BY id`, nil, visit)
}

// OutcomeHistory lists a run's outcomes, oldest first.
func (tx *Tx) OutcomeHistory(runID int64) (history []ledger.Outcome, err error) {
	err = tx.eachOutcome(`WHERE run = ? ORDER BY id`, []any{runID}, func(_ int64, o ledger.Outcome) { history = append(history, o) })
	return history, err
}

// Outcomes gives the outcome that counts for each run that has one. A label that
// was imported as disputed or removed is the outcome of an audit done elsewhere.
func (tx *Tx) Outcomes() (map[int64]ledger.Outcome, error) {
	outcomes := map[int64]ledger.Outcome{}
	err := tx.eachOutcome(`WHERE passed = (SELECT passed FROM labels WHERE run = outcomes.run ORDER BY rank DESC, seq DESC LIMIT 1)
		ORDER BY origin = ?, id`, []any{label.Ruled}, func(runID int64, o ledger.Outcome) { outcomes[runID] = o })
	if err != nil {
		return nil, err
	}
	var runID int64
	o := ledger.Outcome{Origin: label.External}
	return outcomes, tx.each(`SELECT run, passed, status, made_by FROM labels AS l WHERE status != ''
		AND seq = (SELECT seq FROM labels WHERE run = l.run ORDER BY rank DESC, seq DESC LIMIT 1)`, nil, []any{&runID, &o.Passed, &o.Status, &o.By}, func() error {
		if known, has := outcomes[runID]; !has || known.Status == ledger.Kept {
			outcomes[runID] = o
		}
		return nil
	})
}

// AddMechanism appends a reading of a judge's mistake.
func (tx *Tx) AddMechanism(r ledger.Reading) error {
	text, err := encodeColumn(r)
	if err == nil {
		_, err = tx.exec(`INSERT INTO mechanism_readings (attempt, reading, created_at) VALUES (?, ?, ?)`, r.Attempt, text, tx.now)
	}
	return err
}

// Mechanisms lists the readings of judges' mistakes, oldest first.
func (tx *Tx) Mechanisms() (readings []ledger.Reading, err error) {
	var runID, attempt int64
	var text string
	err = tx.each(`SELECT run, attempt, reading FROM mechanism_readings AS m JOIN attempts ON attempts.id = attempt ORDER BY m.id`,
		nil, []any{&runID, &attempt, &text}, func() error {
			r := ledger.Reading{Run: runID, Attempt: attempt}
			err := decodeColumn(text, &r)
			readings = append(readings, r)
			return err
		})
	return readings, err
}

// RunKey is the identity of the run with that number.
func (tx *Tx) RunKey(id int64) (run.Key, error) {
	row, err := tx.runRow(id)
	return row.Key, err
}

// MatchRun finds the one run that has every part that key has. Several are bad input.
func (tx *Tx) MatchRun(key run.Key) (id int64, found bool, err error) {
	if id, found, err = tx.FindRun(key); found || err != nil {
		return id, found, err
	}
	var matches []run.Key
	var match run.Key
	err = tx.each(`SELECT id, run_id, task, agent, batch FROM runs WHERE run_id = ?1
		AND (?2 = '' OR task IN (?2, '')) AND (?3 = '' OR agent IN (?3, '')) AND ?4 IN (batch, '') LIMIT 2`,
		[]any{key.ID, key.Task, key.Agent, key.Batch}, []any{&id, &match.ID, &match.Task, &match.Agent, &match.Batch}, func() error {
			matches = append(matches, match)
			return nil
		})
	if len(matches) > 1 {
		return 0, false, bad.Errorf("the run %s could be %s or %s: give its task, agent or batch too", key, matches[0], matches[1])
	}
	return id, len(matches) == 1, err
}

// AddBareRun stores a run of which only the name and the source are known.
func (tx *Tx) AddBareRun(key run.Key, source string) (int64, error) {
	return tx.saveRun(runRow{Key: key, source: source, actions: -1}, &runRow{}, nil)
}
