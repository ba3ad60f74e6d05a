package study

import (
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/run"
)

// Contents says which kinds of record a study has any of.
type Contents struct {
	// Evidence is a run with something in it for a judge to read.
	Runs, Evidence, Claims, Labels, Judges, Probes bool
}

// Contents stops at the first record of each kind.
func (tx *Tx) Contents() (c Contents, err error) {
	const query = `SELECT EXISTS (SELECT 1 FROM own_runs),
		EXISTS (SELECT 1 FROM own_runs WHERE content_hash != ''),
		EXISTS (SELECT 1 FROM own_runs WHERE claim IN (?, ?)),
		EXISTS (SELECT 1 FROM labels WHERE run > 0 AND passed != ?),
		EXISTS (SELECT 1 FROM judge_names),
		EXISTS (SELECT 1 FROM given_probes)`
	_, err = tx.one(query, []any{run.ClaimSuccess, run.ClaimFailure, label.Unknown},
		[]any{&c.Runs, &c.Evidence, &c.Claims, &c.Labels, &c.Judges, &c.Probes})
	return c, err
}
