package measure

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"

	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/data/verdict"
)

// planSchema is the version of a plan's file.
const planSchema = 1

// Plan fixes a measurement before its verdicts exist.
// It is the content of the file that users commit.
type Plan struct {
	Schema int            `json:"plan_schema"`
	Runs   PlannedRuns    `json:"runs"`
	Judges []PlannedJudge `json:"judges"`
	Trials int            `json:"trials"`
	// PassRule is "1" or "2", or empty when the labels state no one rule.
	PassRule string   `json:"pass_rule,omitzero"`
	Counting Counting `json:"counting"`
}

// PlannedRuns is the runs of a plan. The digest covers their keys, labels and weights.
type PlannedRuns struct {
	table.Selection
	SplitSeed  uint64 `json:"split_seed,string"`
	Count      int    `json:"count"`
	Failed     int    `json:"failed"`
	Successful int    `json:"successful"`
	Digest     string `json:"digest"`
}

// PlannedJudge is a judge's identity, with the threshold that its scores will meet if one is fixed.
type PlannedJudge struct {
	verdict.JudgeInfo
	Threshold *float64 `json:"threshold,omitzero"`
}

// Counting is the choices of a report that can change its figures or its outcome.
type Counting struct {
	By         []string `json:"by,omitempty"`
	Confidence float64  `json:"confidence"`
	MaxFPR     *float64 `json:"max_fpr,omitzero"`
	MinTPR     *float64 `json:"min_tpr,omitzero"`
}

// groupsBy reports whether figures are shown by a column. The source is the default.
func (c Counting) groupsBy(column string) bool {
	return slices.Contains(c.By, column) || len(c.By) == 0 && column == table.Source
}

// FixRuns makes a study's table the plan's runs, and returns their labels by
// their number in the study. A plan with no pass rule takes that of the labels.
func (p *Plan) FixRuns(t *table.Table, selection table.Selection) map[int64]label.Truth {
	runs := RunsOf(t)
	basis := runs.Basis(p.Counting.Confidence)
	labels := make(map[int64]label.Truth, t.Len())
	for row, stored := range t.Stored {
		labels[stored] = runs.Label(row)
	}
	selection.Judges = nil
	p.Schema = planSchema
	p.Runs = PlannedRuns{
		Selection:  selection,
		SplitSeed:  t.Seed,
		Count:      basis.Runs,
		Failed:     basis.Failed,
		Successful: basis.Successful,
		Digest:     runs.digest(),
	}
	if rules := runs.passRules(); p.PassRule == "" && len(rules) == 1 {
		p.PassRule = rules[0]
	}
	return labels
}

// digest covers the keys, labels and weights of all of a table's runs, in any order.
func (r *Runs) digest() string {
	lines := make([]string, r.Len())
	for row := range lines {
		key := r.table.Key(row)
		parts := []string{key.Batch, key.Agent, key.Task, key.ID}
		lines[row] = fmt.Sprintf("%q %d %v\n", parts, r.Label(row), r.Weight(row))
	}
	slices.Sort(lines)
	digest := sha256.New()
	for _, line := range lines {
		digest.Write([]byte(line))
	}
	return hex.EncodeToString(digest.Sum(nil))
}

// Validate says what is wrong with a plan that was read from a file.
func (p *Plan) Validate() error {
	isShare := func(rate *float64) bool { return rate == nil || *rate >= 0 && *rate <= 1 }
	switch c := p.Counting; {
	case p.Schema != planSchema:
		return fmt.Errorf("plan_schema is %d, and this version reads %d", p.Schema, planSchema)
	case p.Runs.Digest == "" || len(p.Judges) == 0 || p.Trials < 1:
		return errors.New("it lacks its runs, judges or trials")
	case !slices.Contains([]string{"", table.Calibration, table.Test}, p.Runs.Split):
		return fmt.Errorf("there is no split %q", p.Runs.Split)
	case c.Confidence < 0.5 || c.Confidence >= 1 || !isShare(c.MaxFPR) || !isShare(c.MinTPR):
		return errors.New("its confidence or a gate is out of range")
	}
	return nil
}

// OtherJudges names the table's judges that have taken the place of a planned one.
func (p *Plan) OtherJudges(t *table.Table) (names []string) {
	for _, planned := range p.Judges {
		if j := planned.findIn(t); j != nil && j.Identity != planned.Identity {
			names = append(names, j.Name.String())
		}
	}
	return names
}
