package study

import (
	"cmp"
	"slices"

	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/verdict"
)

// Removal is all that goes with a batch of runs.
type Removal struct {
	// Batch is empty for the runs that have none.
	Batch  string `json:"batch"`
	Runs   int    `json:"runs"`
	Labels int    `json:"labels"`
	// Judges are those with verdicts on the runs, by name.
	Judges []RemovedVerdicts `json:"judges"`
	// ModelCalls counts reviews, readings of claims and of judges' mistakes, and rewritten prompts.
	ModelCalls int `json:"model_calls"`
	// Tickets counts trials that are with other machines.
	Tickets int `json:"tickets"`
	// Rulings counts the runs with a ruling or a labeller's answer.
	Rulings int `json:"rulings"`
	// Recorded counts the runs that were recorded here, and so have no file to import again.
	Recorded int `json:"recorded"`

	// Sets have no other runs, and go. ShrunkSets keep their other runs.
	Sets       []string `json:"sets"`
	ShrunkSets []string `json:"shrunk_sets"`
	// Plans counts those that name any of the runs, and so can no longer be followed.
	Plans int `json:"plans"`
	// Thresholds names the judges whose threshold may have been chosen on the runs.
	Thresholds []string `json:"thresholds"`
	// Panels may have been chosen on the runs, or lose a member.
	Panels []string `json:"panels"`
	// Children counts the runs of other batches that lose their parent, and stay.
	Children int `json:"children"`

	// chosenSets counts those of Sets and ShrunkSets that were drawn or mined here.
	chosenSets int
	// unusedJudges have verdicts on no other runs.
	unusedJudges []int64
	// calibrated holds the identities of Thresholds.
	calibrated []string
}

// RemovedVerdicts counts one judge's verdicts, with those that failed or were set aside.
type RemovedVerdicts struct {
	Name string `json:"name"`
	// Paid have a cost, or took a call that was made in this study. Free are the rest,
	// such as those from a table.
	Paid int `json:"paid"`
	Free int `json:"free"`
	// CostUSD is the sum of the costs that are known, or nil if none is.
	CostUSD *float64 `json:"cost_usd"`
}

// PaidVerdicts is the sum over the judges.
func (r *Removal) PaidVerdicts() (paid int) {
	for _, j := range r.Judges {
		paid += j.Paid
	}
	return paid
}

// LosesWork reports whether something goes that importing the files again would not bring back.
func (r *Removal) LosesWork() bool {
	return r.PaidVerdicts()+r.ModelCalls+r.Tickets+r.Rulings+r.Recorded+
		r.chosenSets+r.Plans+len(r.Thresholds)+len(r.Panels) > 0
}

// inBatch selects the numbers of the runs of the batch that is a query's first argument,
// and of their probes.
const inBatch = `(SELECT id FROM runs WHERE batch = ?1)`

// Batches counts the runs of each batch. Those that have none are under the empty name.
func (tx *Tx) Batches() (map[string]int, error) {
	counts := map[string]int{}
	var batch string
	var runs int
	const query = `SELECT batch, count(*) FROM own_runs GROUP BY batch`
	return counts, tx.each(query, nil, []any{&batch, &runs}, func() error {
		counts[batch] = runs
		return nil
	})
}

// Removal says what [Study.RemoveBatch] would remove now.
func (tx *Tx) Removal(batch string) (*Removal, error) {
	r := &Removal{Batch: batch}
	const counts = `SELECT
		(SELECT count(*) FROM own_runs WHERE batch = ?1),
		(SELECT count(DISTINCT run) FROM labels
			WHERE passed + achieved > 0 AND run IN ` + inBatch + `),
		(SELECT count(*) FROM reviews WHERE run IN ` + inBatch + `)
			+ (SELECT count(*) FROM claim_readings WHERE run IN ` + inBatch + `)
			+ (SELECT count(DISTINCT request) FROM rewrite_runs WHERE run IN ` + inBatch + `)
			+ (SELECT count(*) FROM mechanism_readings m JOIN attempts a ON a.id = m.attempt
				WHERE a.run IN ` + inBatch + `),
		(SELECT count(*) FROM tickets WHERE run IN ` + inBatch + `),
		(SELECT count(*) FROM runs WHERE batch = ?1 AND id IN (
			SELECT run FROM labels WHERE origin = ?2
			UNION SELECT run FROM outcomes WHERE origin = ?2
			UNION SELECT run FROM answers)),
		(SELECT count(*) FROM episodes WHERE run IN ` + inBatch + `),
		(SELECT count(DISTINCT plan) FROM planned_runs WHERE run IN ` + inBatch + `),
		(SELECT count(*) FROM runs WHERE batch != ?1 AND parent IN ` + inBatch + `)`
	_, err := tx.one(counts, []any{batch, label.Ruled}, []any{
		&r.Runs, &r.Labels, &r.ModelCalls, &r.Tickets, &r.Rulings,
		&r.Recorded, &r.Plans, &r.Children,
	})
	if err != nil {
		return nil, err
	}
	if err := tx.findRemovedSets(r); err != nil {
		return nil, err
	}
	judges, err := tx.Judges()
	if err != nil {
		return nil, err
	}
	firstVerdicts, err := tx.findRemovedVerdicts(r, namesByNumber(judges))
	if err != nil {
		return nil, err
	}
	return r, tx.findRemovedFits(r, judges, firstVerdicts)
}

// namesByNumber gives each identity its name, or NAME@HASH if the name has moved on.
func namesByNumber(judges Judges) map[int64]string {
	names := map[int64]string{}
	for _, name := range judges.Names() {
		names[judges[name][0].ID] = name
		for _, j := range judges[name][1:] {
			earlier := j.Name.At(verdict.ShortIdentity(j.Identity)).String()
			names[j.ID] = cmp.Or(names[j.ID], earlier)
		}
	}
	return names
}

func (tx *Tx) findRemovedSets(r *Removal) error {
	var name string
	var kind SetKind
	var emptied bool
	const query = `SELECT name, kind, sum(run IN ` + inBatch + `) = count(*)
		FROM sets JOIN members ON in_set = id
		GROUP BY id HAVING sum(run IN ` + inBatch + `) > 0 ORDER BY id`
	return tx.each(query, []any{r.Batch}, []any{&name, &kind, &emptied}, func() error {
		if emptied {
			r.Sets = append(r.Sets, name)
		} else {
			r.ShrunkSets = append(r.ShrunkSets, name)
		}
		if kind != Imported {
			r.chosenSets++
		}
		return nil
	})
}

// findRemovedVerdicts also returns when each judge first gave a verdict on the batch.
func (tx *Tx) findRemovedVerdicts(
	r *Removal, names map[int64]string,
) (first map[int64]int64, err error) {
	first = map[int64]int64{}
	var v RemovedVerdicts
	var judge, at int64
	var all, everywhere int
	var unanswered bool
	// An answer that a parent took over from its copy was paid for once.
	const once = `FILTER (WHERE id NOT IN (SELECT id FROM (` + copiedAttempts + `) WHERE superseded))`
	const query = `SELECT judge, count(*), sum(cost_usd) ` + once + `, min(created_at),
			sum(prompt_hash != '' OR requests > 0 OR coalesce(cost_usd > 0, evidence != '')) ` + once + `,
			(SELECT count(*) FROM attempts WHERE judge = a.judge), min(retry)
		FROM attempts a WHERE run IN ` + inBatch + ` GROUP BY judge ORDER BY judge`
	into := []any{&judge, &all, &v.CostUSD, &at, &v.Paid, &everywhere, &unanswered}
	return first, tx.each(query, []any{r.Batch}, into, func() error {
		v.Name, v.Free, first[judge] = cmp.Or(names[judge], "a candidate prompt"), all-v.Paid, at
		// A mistyped model of judge --model has no name, and nothing of it is lost.
		if names[judge] != "" || !unanswered || v.CostUSD != nil && *v.CostUSD > 0 {
			r.Judges = append(r.Judges, v)
		}
		if all == everywhere {
			r.unusedJudges = append(r.unusedJudges, judge)
		}
		return nil
	})
}

// findRemovedFits finds what was chosen after a judge had verdicts on the batch. Its
// promise may rest on those.
func (tx *Tx) findRemovedFits(r *Removal, judges Judges, firstVerdicts map[int64]int64) error {
	names := namesByNumber(judges)
	judgedBefore := func(judge, at int64) bool {
		first, judged := firstVerdicts[judge]
		return judged && first <= at
	}
	var judge, at int64
	var identity string
	const thresholds = `SELECT id, identity, created_at FROM thresholds JOIN judges USING (identity)
		ORDER BY id`
	err := tx.each(thresholds, nil, []any{&judge, &identity, &at}, func() error {
		if judgedBefore(judge, at) || slices.Contains(r.unusedJudges, judge) {
			r.Thresholds = append(r.Thresholds, names[judge])
			r.calibrated = append(r.calibrated, identity)
		}
		return nil
	})
	if err != nil {
		return err
	}
	var name, member string
	var searched bool
	const panels = `SELECT p.name, m.value, p.created_at,
			EXISTS (SELECT 1 FROM fits WHERE kind = ? AND subject = p.name)
		FROM panels p, json_each(nullif(p.members, '')) m ORDER BY p.name`
	stays := func(j StoredJudge) bool { return !slices.Contains(r.unusedJudges, j.ID) }
	err = tx.each(panels, []any{PanelFit}, []any{&name, &member, &at, &searched}, func() error {
		history := judges[member]
		if len(history) > 0 &&
			(searched && judgedBefore(history[0].ID, at) || !slices.ContainsFunc(history, stays)) {
			r.Panels = append(r.Panels, name)
		}
		return nil
	})
	r.Panels = slices.Compact(r.Panels)
	return err
}
