package campaign

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/judge"
)

// Summary is what one campaign did.
type Summary struct {
	Runs   int      `json:"runs"`
	Judges []*Tally `json:"judges"`
	// Collected is what was stored beforehand, of an earlier command's work on other machines.
	Collected *Collected `json:"collected,omitzero"`
	// Unfinished says why verdicts within the limit are still due; it is empty if none is.
	Unfinished []string     `json:"unfinished"`
	Warnings   finding.List `json:"-"`
}

// Tally is what one judge did in one campaign.
type Tally struct {
	Name     string `json:"name"`
	Identity string `json:"identity"`
	// Stored counts the wanted verdicts that needed no call, since the study had them.
	Stored int `json:"already_stored"`
	// New counts this campaign's attempts: the sum of the next four.
	New     int                   `json:"new"`
	Pass    int                   `json:"pass"`
	Fail    int                   `json:"fail"`
	Scores  int                   `json:"scores"`
	Missing int                   `json:"missing"`
	Causes  map[verdict.Cause]int `json:"causes"`
	// Due is what is left for another campaign.
	Due int `json:"due"`
	// Cut counts the verdicts on evidence that was cut to the budget.
	Cut    int            `json:"cut"`
	Tokens verdict.Tokens `json:"tokens"`
	// The costs are nil if that of any answered call is unknown. CostPerVerdict
	// spreads all of it over the verdicts that are not missing.
	CostUSD         *float64 `json:"cost_usd"`
	CostPerVerdict  *float64 `json:"cost_per_verdict_usd"`
	UncachedCostUSD *float64 `json:"uncached_cost_usd"`
	// Stopped is why the judge was given up on, if it was.
	Stopped string `json:"stopped,omitzero"`

	cost, uncached float64
	unpriced       bool
	// example is the first reason given for each cause.
	example map[verdict.Cause]string
	// offScale counts scores that the default threshold was not made for.
	offScale int
}

func (t *Tally) count(a verdict.Attempt, j *judge.Judge) {
	t.New++
	if !a.Retry {
		t.Due--
	}
	if a.Flags&verdict.EvidenceCut != 0 {
		t.Cut++
	}
	switch a.Outcome {
	case verdict.Pass:
		t.Pass++
	case verdict.Fail:
		t.Fail++
	case verdict.Scored:
		t.Scores++
		if j.Spec.Threshold == nil && (*a.Score < 0 || *a.Score > 1) {
			t.offScale++
		}
	default:
		t.countMissing(a.Verdict)
	}
	t.countUsage(a)
}

func (t *Tally) countMissing(v verdict.Verdict) {
	if t.example == nil {
		t.example = map[verdict.Cause]string{}
	}
	if t.Causes[v.Cause] == 0 {
		t.example[v.Cause] = v.Reason
	}
	t.Missing++
	t.Causes[v.Cause]++
}

func (t *Tally) countUsage(a verdict.Attempt) {
	t.Tokens = t.Tokens.Plus(a.Usage.Tokens)
	if a.Usage.CostUSD == nil {
		t.unpriced = t.unpriced || !a.Retry
		return
	}
	t.cost += *a.Usage.CostUSD
	if a.Usage.UncachedCostUSD != nil {
		t.uncached += *a.Usage.UncachedCostUSD
	} else {
		t.uncached += *a.Usage.CostUSD
	}
}

func (t *Tally) close(j *judge.Judge, warnings *finding.List) {
	if !t.unpriced && (j.Priced() || t.cost > 0) {
		t.CostUSD, t.UncachedCostUSD = &t.cost, &t.uncached
		if scored := t.New - t.Missing; scored > 0 {
			t.CostPerVerdict = new(t.cost / float64(scored))
		}
	}
	for _, cause := range slices.Sorted(maps.Keys(t.Causes)) {
		message := fmt.Sprintf("%s: %d of %d verdicts are missing as %s: %s", t.Name, t.Causes[cause], t.New, cause, t.example[cause])
		warnings.Addf("missing_verdicts", "%s", strings.TrimSuffix(message, ": "))
	}
	if t.Cut > 0 {
		warnings.Addf("evidence_cut", "%s: for %d of %d verdicts the middle of the run was cut; the key evidence sets how much is shown", t.Name, t.Cut, t.New)
	}
	if t.offScale > 0 {
		warnings.Addf("score_scale", "%s: %d scores lie outside 0 to 1, and the threshold is the default %v: declare its threshold and range",
			t.Name, t.offScale, verdict.DefaultThreshold)
	}
}

func (r *runner) summary() *Summary {
	s := &Summary{Runs: r.order.Runs.Len(), Warnings: r.warnings}
	left, starved := 0, false
	for _, l := range r.lanes {
		l.close(l.judge, &s.Warnings)
		s.Judges = append(s.Judges, l.Tally)
		if l.Stopped != "" {
			s.Unfinished = append(s.Unfinished, l.Name+" was stopped: "+l.Stopped)
		}
		left += l.Due - l.deferred
		starved = starved || len(l.waiting)+len(l.elsewhere) > 0 && l.Stopped == ""
	}
	switch {
	case left == 0:
	case r.ctx.Err() != nil:
		s.Unfinished = append(s.Unfinished, "interrupted")
	case starved && r.Budget.Spent():
		s.Unfinished = append(s.Unfinished, fmt.Sprintf("the budget of $%v ran out", r.Budget.LimitUSD))
	case len(s.Unfinished) == 0:
		s.Unfinished = append(s.Unfinished, "some calls got no answer")
	}
	return s
}
