package measure

import (
	"fmt"
	"maps"
	"slices"

	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/table"
)

// MostCompared is the most groups of one column that are compared in pairs.
const MostCompared = 50

// GroupDifference sets the true pass rates of two groups against each other.
type GroupDifference struct {
	Column string `json:"column"`
	A      string `json:"a"`
	B      string `json:"b"`
	// Difference is A minus B. It is nil if either could not be corrected.
	Difference *Estimate `json:"difference"`
	// Judged is the same for the shares that the judge passed, uncorrected.
	Judged *Estimate `json:"judged_difference"`
	// Reversed means that the two have opposite signs.
	Reversed bool `json:"reversed"`
}

// Clear reports whether the interval of the difference leaves out zero.
func (d GroupDifference) Clear() bool { return d.Difference != nil && !d.Difference.holds(0) }

// Order names first the group whose corrected pass rate is the higher.
func (d GroupDifference) Order() (ahead, behind string) {
	if valueOr(d.Difference, 0) < 0 {
		return d.B, d.A
	}
	return d.A, d.B
}

// EstimatePassRatesBy is EstimatePassRates, with an estimate for each value of the named
// columns too. A judge errs differently on different groups, so each is corrected with its own
// labels alone. A column that the table lacks is bad input.
func EstimatePassRatesBy(
	t *table.Table, judges []*table.Judge, by []string, method Correction, confidence float64,
) (*PassRates, error) {
	p := EstimatePassRates(t, judges, method, confidence)
	columns, err := groupings(t, by, "")
	if err != nil || len(by) == 0 {
		return p, err
	}
	runs := RunsOf(t).withoutTraps()
	for i, j := range judges {
		rate := &p.Judges[i]
		rate.By, rate.Differences = map[string]map[string]*PassRate{}, []GroupDifference{}
		for _, name := range slices.Sorted(maps.Keys(columns)) {
			groups := runs.forCorrection(j).By(columns[name])
			rate.By[name] = groupPassRates(name, groups, j, method, confidence, &p.Warnings)
			rate.Differences = append(rate.Differences, groupDifferences(name, rate.By[name])...)
		}
		p.Warnings.Add(reversals(rate)...)
	}
	return p, nil
}

func groupPassRates(
	column string, groups map[string]*Runs, j *table.Judge, method Correction, confidence float64,
	warnings *finding.List,
) map[string]*PassRate {
	rates := make(map[string]*PassRate, len(groups))
	// A warning is given for the first group that has it, and only names the others.
	var firsts finding.List
	others := map[finding.Code][]string{}
	for _, value := range slices.Sorted(maps.Keys(groups)) {
		var own finding.List
		rates[value] = groups[value].groupPassRate(j, method, confidence, &own)
		for _, f := range own {
			name := fmt.Sprintf("%q", value)
			if named, seen := others[f.Code]; !seen {
				f.Message = fmt.Sprintf("for the %s %s, %s", column, name, f.Message)
				firsts, others[f.Code] = append(firsts, f), []string{name}
			} else if !slices.Contains(named, name) {
				others[f.Code] = append(named, name)
			}
		}
	}
	for _, f := range firsts {
		if named := others[f.Code][1:]; len(named) > 0 {
			f.Message += " (likewise for " + shortList(named) + ")"
		}
		warnings.Add(f)
	}
	return rates
}

func (r *Runs) groupPassRate(
	j *table.Judge, method Correction, confidence float64, warnings *finding.List,
) *PassRate {
	p := r.passRate(j, method, confidence, warnings)
	p.Unlabelled = r.count(r.lacksLabel)
	switch {
	case p.Unlabelled == 0 && (r.hard || p.Labelled.Runs == 0):
		p.Refusal = "the group has no unlabelled run to estimate for"
	case p.Unlabelled == 0 && method == PPI:
		r.fromLabelsAlone(&p, j, confidence)
	case p.Unlabelled == 0:
		p.Refusal = "the group has no unlabelled run to estimate for; " +
			"if the labelled runs are all of its runs or a random sample, use --method ppi"
	case p.Judged != nil && p.Labelled.Runs == 0:
		p.Refusal = "the group has no label to correct with, so label some of its runs"
	}
	return &p
}

// fromLabelsAlone is PPI++ with no unlabelled run, where λ is 0. The judge's own share is then
// of the labelled runs too.
func (r *Runs) fromLabelsAlone(p *PassRate, j *table.Judge, confidence float64) {
	labelled := r.Keep(r.hasLabel)
	succeeded := func(row int) (float64, float64) { return hitOrMiss(r.Label(row) == label.Yes) }
	passed := func(row int) (float64, float64) { return shares(j.Votes(row)) }
	p.PassRate = EstimateOf(labelled.Rate(succeeded), confidence)
	p.Judged = EstimateOf(labelled.Rate(passed), confidence)
	p.Lambda, p.Refusal = new(0.0), ""
}

func groupDifferences(column string, rates map[string]*PassRate) (all []GroupDifference) {
	if len(rates) > MostCompared {
		return nil
	}
	values := slices.Collect(maps.Keys(rates))
	table.SortValues(values)
	for i, a := range values {
		for _, b := range values[i+1:] {
			d := GroupDifference{
				Column: column, A: a, B: b,
				Difference: minus(rates[a].PassRate, rates[b].PassRate),
				Judged:     minus(rates[a].Judged, rates[b].Judged),
			}
			// Rounding must not make a tie look like an order.
			const tie = 1e-9
			corrected, judged := valueOr(d.Difference, 0), valueOr(d.Judged, 0)
			d.Reversed = min(corrected, judged) < -tie && max(corrected, judged) > tie
			all = append(all, d)
		}
	}
	return all
}

// minus combines two intervals by MOVER, as if they were independent. Groups that share tasks
// tend to find the same ones hard, and the result is then wider than it need be.
func minus(a, b *Estimate) *Estimate {
	if a == nil || b == nil {
		return nil
	}
	return new(combinationOf(taskMean{Estimate: a}, taskMean{Estimate: b}).at(1, -1))
}

// reversals has one finding for a judge that alone would put some groups in the other order.
func reversals(p *PassRate) finding.List {
	var pairs []string
	for _, d := range p.Differences {
		if d.Reversed {
			ahead, behind := d.Order()
			pairs = append(pairs, fmt.Sprintf("the %s %q above %q", d.Column, behind, ahead))
		}
	}
	if len(pairs) == 0 {
		return nil
	}
	return finding.List{finding.Newf(finding.RankingReversed,
		"%s alone would rank %s, but once its errors are corrected for, the order is the reverse",
		p.Name, shortList(pairs)).About(p.Name)}
}
