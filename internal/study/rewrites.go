package study

import (
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/data/verdict"
)

// AddRewrite stores a writer's answer to a request that holds those runs. Its blobs must be in
// the study.
func (tx *Tx) AddRewrite(request string, runs []int64, call verdict.Attempt) error {
	encoded, err := encodeColumn(call)
	if err != nil {
		return err
	}
	const insert = `INSERT INTO rewrites (request, call, created_at) VALUES (?, ?, ?)`
	if _, err := tx.exec(insert, request, encoded, tx.now); err != nil {
		return err
	}
	for _, run := range runs {
		if _, err := tx.exec(`INSERT INTO rewrite_runs VALUES (?, ?)`, request, run); err != nil {
			return err
		}
	}
	return nil
}

// Rewrite is the stored answer to a request, or nil.
func (tx *Tx) Rewrite(request string) (*verdict.Attempt, error) {
	var encoded string
	const query = `SELECT call FROM rewrites WHERE request = ?`
	if found, err := tx.one(query, []any{request}, []any{&encoded}); !found || err != nil {
		return nil, err
	}
	call := &verdict.Attempt{}
	return call, decodeColumn(encoded, call)
}

// TunedPrompt is a prompt that was written from some tasks' labels.
type TunedPrompt struct {
	// Subject is that of its PromptFit.
	Subject string
	// Original is the prompt that Text was made from.
	Text, Original string
}

// AddTunedPrompt stores a prompt with the tasks that it was tuned on.
func (tx *Tx) AddTunedPrompt(p TunedPrompt, on table.TaskSet) error {
	const insert = `INSERT OR IGNORE INTO tuned_prompts (prompt, text, original) VALUES (?, ?, ?)`
	if _, err := tx.exec(insert, p.Subject, p.Text, p.Original); err != nil {
		return err
	}
	return tx.ExtendFit(Fit{Kind: PromptFit, Subject: p.Subject, On: on})
}

// TunedPrompts lists them, oldest first.
func (tx *Tx) TunedPrompts() (prompts []TunedPrompt, err error) {
	var p TunedPrompt
	const query = `SELECT prompt, text, original FROM tuned_prompts ORDER BY rowid`
	err = tx.each(query, nil, []any{&p.Subject, &p.Text, &p.Original}, func() error {
		prompts = append(prompts, p)
		return nil
	})
	return prompts, err
}

// FirstTrials reads trial 1 of a judge, which need have no name in the study, for the rows of
// one of the study's tables. No threshold is applied.
func (tx *Tx) FirstTrials(j verdict.JudgeInfo, t *table.Table) (*table.Judge, error) {
	rowsOf := map[int64][]int32{}
	for row, run := range t.Stored {
		rowsOf[run] = []int32{int32(row)}
	}
	attempts, err := tx.attemptsOnRows(j.Identity, rowsOf)
	if err != nil {
		return nil, err
	}
	setAside, err := tx.attemptsSetAside()
	all := (&tableReader{Table: t}).judge(j, attempts, setAside)
	return all.KeepVerdicts(func(_, i int) bool { return all.TrialOf(i) == 1 }), err
}

// FailedFirstTrials counts, by run, the attempts at a judge's trial 1 that got no answer.
func (tx *Tx) FailedFirstTrials(identity string) (map[int64]int, error) {
	failed := map[int64]int{}
	var run int64
	var count int
	const query = `SELECT run, count(*) FROM attempts
		WHERE judge = (SELECT id FROM judges WHERE identity = ?) AND trial = 1 AND retry
			AND id NOT IN (SELECT attempt FROM set_aside)
		GROUP BY run`
	return failed, tx.each(query, []any{identity}, []any{&run, &count}, func() error {
		failed[run] = count
		return nil
	})
}
