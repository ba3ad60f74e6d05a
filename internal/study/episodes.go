package study

import (
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/run"
)

// Episode is how a run was recorded.
type Episode struct {
	// Task is the task's line.
	Task string
	// Actions is JSON to replay, or empty where the agent acted by its own means.
	Actions []byte
}

// AddEpisode stores a recorded run with its label.
func (tx *Tx) AddEpisode(r *run.Run, l label.Label, e Episode) error {
	id, _, err := tx.AddRun(r)
	if err != nil {
		return err
	}
	if _, err := tx.AddLabel(id, l); err != nil {
		return err
	}
	const insert = `INSERT OR IGNORE INTO episodes VALUES (?, ?, ?)`
	_, err = tx.exec(insert, id, e.Task, string(e.Actions))
	return err
}

// Episode reports false for a run that was not recorded in this study.
func (tx *Tx) Episode(runID int64) (e Episode, found bool, err error) {
	const query = `SELECT task, actions FROM episodes WHERE run = ?`
	found, err = tx.one(query, []any{runID}, []any{&e.Task, &e.Actions})
	return e, found, err
}

// UnusableEpisode is an episode that gave no run.
type UnusableEpisode struct {
	run.Key
	Cause  string `json:"cause"`
	Detail string `json:"detail"`
}

// AddUnusable counts an episode that gave no run.
func (tx *Tx) AddUnusable(e UnusableEpisode) error {
	const insert = `INSERT INTO unusable_episodes
		(batch, agent, task, run_id, cause, detail, created_at)
		VALUES (?, ?, ?, ?, ?, ?, ?)`
	_, err := tx.exec(insert, e.Batch, e.Agent, e.Task, e.ID, e.Cause, e.Detail, tx.now)
	return err
}

// CountUnusable counts a batch's unusable episodes by agent.
func (tx *Tx) CountUnusable(batch string) (map[string]int, error) {
	counts := map[string]int{}
	var agent string
	var n int
	const query = `SELECT agent, count(*) FROM unusable_episodes WHERE batch = ? GROUP BY agent`
	err := tx.each(query, []any{batch}, []any{&agent, &n}, func() error {
		counts[agent] = n
		return nil
	})
	return counts, err
}
