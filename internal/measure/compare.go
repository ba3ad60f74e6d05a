package measure

import (
	"cmp"
	"slices"
	"strings"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/table"
)

// CompareOptions says what Compare counts.
type CompareOptions struct {
	Confidence float64
	// Families gives judges a model family by name, in place of the table's.
	Families map[string]string
	// Plan says how closely the table follows the study's plan, if there is one.
	Plan *Adherence
	// With a Baseline, only its pairs are compared, and they are held to these gates.
	Baseline               *Baseline
	MaxFPRRise, MaxTPRDrop *float64
}

// Comparison is every judge set against every other on the runs that both answered.
type Comparison struct {
	Basis
	// Pairs are in the table's order of judges; Judges has the most accurate first.
	Pairs  []*Pair          `json:"pairs"`
	Judges []*ComparedJudge `json:"judges"`
	// Ranks are by accuracy. All ranks count a missing verdict as an error.
	Ranks         []Rank `json:"ranks"`
	FPRRanks      []Rank `json:"fpr_ranks"`
	BalancedRanks []Rank `json:"balanced_ranks,omitempty"`
	// These pool SharedErrors over the pairs of different judges whose families are known.
	WithinFamily   *Estimate    `json:"shared_errors_within_family"`
	AcrossFamilies *Estimate    `json:"shared_errors_across_families"`
	Plan           *Adherence   `json:"plan,omitzero"`
	Baseline       *Baseline    `json:"baseline,omitzero"`
	Gates          []ChangeGate `json:"gates,omitempty"`
	Warnings       finding.List `json:"-"`
}

// Diff is one judge's figure minus another's. PHolm allows for all the pairs that have that figure.
type Diff struct {
	Estimate
	P     float64 `json:"p"`
	PHolm float64 `json:"p_holm"`
	// Significant means that PHolm is below 1 - confidence.
	Significant bool `json:"significant"`
}

func (d *Diff) setAdjustedP(p, confidence float64) {
	d.PHolm = p
	d.Significant = p < 1-confidence
}

// Compare pairs the table's judges. A family for a judge that it lacks is bad input.
func Compare(t *table.Table, o CompareOptions) (*Comparison, error) {
	for name := range o.Families {
		if t.Judge(name) == nil {
			return nil, bad.Errorf(
				"a family is given for %q, which has no verdicts; the judges are: %s",
				name, strings.Join(t.JudgeNames(), ", "))
		}
	}
	runs := RunsOf(t)
	c := &Comparison{
		Basis:    runs.Basis(o.Confidence),
		Plan:     o.Plan,
		Baseline: o.Baseline,
		Warnings: slices.Concat(t.Warnings, taskWarnings(t)),
	}
	for _, j := range t.Judges {
		family := cmp.Or(o.Families[j.Name.String()], j.Family)
		compared := runs.comparedJudge(j, family, o.Confidence)
		compared.BlindSpots = runs.blindSpots(j, o.Confidence)
		if compared.SelectingRuns > 0 && o.Baseline == nil {
			c.Warnings.Add(selectingTrials(j.Name.String(), compared.SelectingRuns))
		}
		c.Judges = append(c.Judges, compared)
	}
	p := newPairing(runs, o.Confidence, len(t.Judges) == 2)
	if o.Baseline != nil {
		c.pairWithBaseline(p, o)
	} else {
		c.pairAll(p)
	}
	c.WithinFamily = p.withinFamily.estimate(o.Confidence)
	c.AcrossFamilies = p.acrossFamilies.estimate(o.Confidence)
	c.rank(p)
	c.addWarnings()
	return c, nil
}

func (c *Comparison) pairAll(p *pairing) {
	for i, a := range c.Judges {
		for _, b := range c.Judges[i+1:] {
			c.Pairs = append(c.Pairs, p.pair(a, b))
		}
	}
}

func (c *Comparison) addWarnings() {
	if len(c.Judges) == 1 {
		c.Warnings.Addf(finding.OneJudge, "there is only %s, and no other judge to compare it with",
			c.Judges[0].Name)
	}
	var disjoint, partial []string
	for _, pair := range c.Pairs {
		if pair.Runs == 0 {
			disjoint = append(disjoint, pair.A+" and "+pair.B)
		}
	}
	for _, j := range c.Judges {
		if j.Answered < j.Runs {
			partial = append(partial, j.Name)
		}
		if !j.judge.Name.IsSelfReport() && !c.Baseline.holds(j.judge) {
			c.Warnings.Add(j.slice.Findings(j.Name)...)
		}
	}
	if len(disjoint) > 0 {
		c.Warnings.Addf(finding.NoCommonRuns,
			"these judges cannot be compared, since they answered no labelled run in common: %s",
			shortList(disjoint))
	}
	if len(partial) > 0 {
		counted := "the ranking counts them as errors"
		if c.Baseline != nil {
			counted = "a gate counts them against the present judge"
		}
		c.Warnings.Addf(finding.MissingVerdicts,
			"some runs have no verdict from %s: the rates leave those runs out, but %s",
			shortList(partial), counted)
	}
	c.Warnings.Add(slices.Concat(doubtfulLabels(c.Basis), c.Plan.Warnings())...)
}

// WarnOfDialogues adds the caveat for a claim that was hidden in runs where
// the agent talks with a user.
func (c *Comparison) WarnOfDialogues() {
	c.Warnings.Addf(finding.Dialogues,
		"some runs are dialogues, in which the user may repeat the agent's claim of success, "+
			"so hiding that claim may understate how far the judge relies on it")
}
